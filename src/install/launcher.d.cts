/** launcher.cjs is imported as text, to be written into projects. */
declare const text: string;
export = text;
