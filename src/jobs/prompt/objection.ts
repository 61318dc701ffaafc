/** What one rule has against a prompt. With neither `block` nor `note` it is only logged. */
export interface PromptObjection {
  rule: string;
  /** For the log: nothing from the prompt. */
  cause: string;
  /** Stops the prompt, with this text for the person. */
  block?: string;
  /** Lets it go, with this text for the person. */
  note?: string;
}
