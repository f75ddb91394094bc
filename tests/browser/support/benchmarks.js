/** Returns a page object for the benchmarks page. */
export function createBenchmarksPage({ page, workbench }) {
  const waitForState = (expectedState) =>
    page.locator(`[data-testid=benchmarks][data-state=${expectedState}]`).waitFor();
  const getRow = (name) => workbench.getByTestId("scores").locator(`tr[data-name="${name}"]`);
  return {
    waitForState,
    getRow,
    readScores: async (name) => (await getRow(name).locator("td").allTextContents()).slice(1),
    readMeanScores: () => workbench.getByTestId("scores").locator("tfoot td").allTextContents(),
    async openDirectory(directory) {
      await workbench.getByTestId("benchmark-folder").setInputFiles(directory);
      await waitForState("ready");
    },
    async trackQueue() {
      await workbench.getByTestId("benchmark-track").click();
      await waitForState("ready");
    },
  };
}
