/** The package's version, put in by the build. */
declare const TURNGATE_VERSION: string;

/** A digest of the source and its libraries, the same in every bundle. A result stored under it holds for this build only. */
declare const TURNGATE_BUILD: string;
