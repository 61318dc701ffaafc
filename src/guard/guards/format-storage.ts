import type { Guard } from '../guard.ts';
import { isRawDevice } from '../trees.ts';

export const formatStorage: Guard = {
  name: 'format-storage',
  stops: 'Formatting or repartitioning a disk, and destroying volumes or pools',
  example: 'mkfs.ext4 /dev/sdb1',
  instead: 'Work on an image file, or give the person the command to run.',
  judge(effect, place) {
    if (effect.kind !== 'format') return undefined;
    const { program, device } = effect;
    if (device === undefined) return { loss: `destroy a volume and its data with ${program}` };
    return isRawDevice(device) ? { loss: `erase all data on ${place.show(device)}`, subject: device } : undefined;
  },
};
