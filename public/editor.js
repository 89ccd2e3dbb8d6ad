/**
 * Fetches the editor, which only a visitor who gives code needs. An import by its own address would never be tried
 * again after a failure, and might be of an earlier release.
 * @returns {Promise<unknown>}
 */
async function importEditor() {
  const response = await fetch("clang/editor.js", { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) throw new Error("The editor could not be fetched. Check the connection to this site.");
  return import(URL.createObjectURL(await response.blob()));
}

/** @type {Promise<unknown> | undefined} */
let editor;

Object.assign(globalThis, {
  cxxrayEditor: () =>
    (editor ??= importEditor().catch((/** @type {unknown} */ error) => {
      editor = undefined;
      throw error;
    })),
});
