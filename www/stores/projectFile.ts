import type { Project } from "../model/project.ts";
import { ProjectError } from "../model/projectError.ts";
import { formatError } from "../ui/i18n/errors.ts";
import { t } from "../ui/i18n/index.ts";

/** Far above any real project, and below the maximum string length of browsers. */
const MAX_PROJECT_BYTES = 500e6;

/** Validates a project record. The schema library is loaded on first use, to keep it out of the first download. */
export async function parseProjectRecord(record: unknown): Promise<Project> {
  return (await import("../model/parseProject.ts")).parseProject(record);
}

export async function readProjectFile(file: File): Promise<Project> {
  if (file.size > MAX_PROJECT_BYTES) throw new Error(t("it is over 500 MB"));
  const text = await file.text();
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    throw new Error(t("it is not JSON, or is cut short"));
  }
  return parseProjectRecord(record);
}

/** Formats an error from reading a project, as the clause that follows "cannot be opened:". */
export function formatProjectError(error: unknown): string {
  if (!(error instanceof ProjectError)) return formatError(error);
  const { reason } = error;
  switch (reason.kind) {
    case "not-a-project":
      return t("it is not a vlhtrack project file");
    case "newer-version":
      return t("it is of version {version}, from a newer release of vlhtrack", { version: reason.version });
    case "damaged":
      return t("it is damaged at {where}", { where: reason.path });
  }
}
