/** The package's version, put in by the build. */
declare const TURNGATE_VERSION: string;
