export type ProjectErrorReason =
  | { kind: "not-a-project" }
  | { kind: "newer-version"; version: number }
  /** `path` is the dotted path of the invalid field. */
  | { kind: "damaged"; path: string };

function describeReason(reason: ProjectErrorReason): string {
  switch (reason.kind) {
    case "not-a-project":
      return "it is not a vlhtrack project file";
    case "newer-version":
      return `it is of version ${reason.version}, from a newer release of vlhtrack`;
    case "damaged":
      return `it is damaged at ${reason.path}`;
  }
}

/** An invalid project record. The message completes "NAME cannot be opened: …", and `reason` is for translation. */
export class ProjectError extends Error {
  override name = "ProjectError";
  readonly reason: ProjectErrorReason;

  constructor(reason: ProjectErrorReason) {
    super(describeReason(reason));
    this.reason = reason;
  }
}
