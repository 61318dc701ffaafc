/** The fixed first and last words of a follow-up, by which it is recognised when a host hands it back as a prompt. */
export const followUpOpening = 'turngate: this turn is not done';
export const followUpClosing =
  'Fix the cause. Do not weaken, skip or silence a check. The checks run again when you stop.';
