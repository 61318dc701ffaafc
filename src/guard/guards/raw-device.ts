import type { Guard } from '../guard.ts';
import { isRawDevice } from '../trees.ts';

export const rawDevice: Guard = {
  name: 'raw-device',
  stops: 'Writing straight to a disk, a partition or kernel memory',
  example: 'dd if=image.iso of=/dev/sda',
  instead: 'Write to an image file, and leave it to the person to put that on a device.',
  judge(effect, place) {
    const device = effect.kind === 'write' ? [effect.named, effect.path].find(isRawDevice) : undefined;
    return device
      ? { loss: `overwrite the device ${place.show(device)} and what it holds`, subject: device }
      : undefined;
  },
};
