/** Programs that format, partition or destroy storage. */
import type { Call, Programs } from '../call.ts';
import { textsOf } from '../value.ts';

/** For programs that also work on image files. Any operand may be the device. */
function onDevices(call: Call, when: boolean): undefined {
  for (const { text } of when ? call.args : [])
    if (text[0] !== '-')
      for (const { path } of call.locate(text)) call.add({ kind: 'format', program: call.program, device: path });
}

/** For programs that only ever work on real storage. */
function destroys(call: Call, subcommands: RegExp, dryRun = ''): undefined {
  const options = call.options();
  if (subcommands.test(textsOf(options.operands).join(' ')) && !options.has(`-h --help --version ${dryRun}`))
    call.add({ kind: 'format', program: call.program });
}

const mentions = (call: Call, words: RegExp): boolean => call.args.some(({ text }) => words.test(text));

export const disks: Programs = {
  'mkfs mke2fs mkswap mkntfs mkdosfs mkexfatfs newfs blkdiscard nwipe wipe ddrescue': (call) =>
    onDevices(
      call.program === 'ddrescue' ? call.with(call.options().operands.slice(1, 2)) : call,
      !mentions(call, /^--(help|dry-run)$/) && !(/ext|mke2fs/.test(call.program) && mentions(call, /^-n$/)),
    ),
  wipefs(call) {
    const options = call.options('-o -t');
    return onDevices(call, options.has('-a --all -o --offset') && !options.has('-n --no-act'));
  },
  sgdisk: (call) =>
    onDevices(
      call,
      call.options().has('-Z -z -o -d --zap --zap-all --clear --delete') && !call.options().has('-P --pretend'),
    ),
  'fdisk gdisk sfdisk'(call) {
    const options = call.options();
    const scripted = call.stdin.text !== '\0' || call.stdin.sources.length > 0;
    return onDevices(call, options.has('--delete') || (scripted && !options.has('-l --list -d --dump -n --no-act')));
  },
  parted: (call) => onDevices(call, mentions(call, /^(mklabel|mktable|mkpart|rm)\b/)),
  cryptsetup: (call) => onDevices(call, mentions(call, /^(luksFormat|luksErase|erase)$/)),
  badblocks: (call) => onDevices(call, call.options().has('-w')),
  hdparm: (call) => onDevices(call, mentions(call, /^--(security-erase|trim-sector)/)),
  mdadm: (call) => onDevices(call, call.options().has('--zero-superblock --create -C')),
  nvme: (call) => destroys(call, /^(format|sanitize|delete-ns) /),
  'lvremove vgremove pvremove': (call) => destroys(call, /./, '-t --test'),
  pvcreate: (call) => onDevices(call, !call.options().has('-t --test')),
  lvm: (call) => destroys(call, /^[lvp][vg]remove /, '-t --test'),
  zpool: (call) => destroys(call, /^(destroy|labelclear) /),
  // A snapshot or bookmark is not the data itself.
  zfs: (call) => destroys(call, /^destroy [^@#]+$/, '-n'),
  btrfs: (call) => destroys(call, /^sub\w* del\w* \/(home|root|var|usr)?\/?$/),
  diskutil: (call) =>
    destroys(
      call,
      /^(apfs )?(erase(Disk|Volume)|(zero|random|partition)Disk|secureErase|reformat|delete(Container|Volume)) /i,
    ),
};
