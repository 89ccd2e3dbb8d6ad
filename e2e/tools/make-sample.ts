// Writes public/samples/rover.json.gz: clang's own dump of rover.hpp, less the parts of the standard
// library that the sample does not use. The whole dump is over 100 MB, too much to ship with the page.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { dumpArguments, samplesDir } from "../support/clang.ts";

const header = "rover.hpp";

interface Location {
  file?: string;
  line?: number;
  offset?: number;
  expansionLoc?: Location;
}

interface AstNode {
  id?: string;
  kind?: string;
  name?: string;
  loc?: Location;
  virtual?: boolean;
  inner?: AstNode[];
}

const scopeKinds = new Set(["TranslationUnitDecl", "NamespaceDecl", "LinkageSpecDecl"]);
const functionKinds =
  /^(Function|FunctionTemplate|CXXMethod|CXXConstructor|CXXDestructor|CXXConversion|CXXDeductionGuide)Decl$/;

/** Visits each source location in the order in which clang printed them. */
function forEachLocation(value: unknown, visit: (location: Location) => void): void {
  if (typeof value !== "object" || value === null) return;
  if ("offset" in value && "tokLen" in value) visit(value as Location);
  else for (const child of Object.values(value)) forEachLocation(child, visit);
}

/** Clang prints a file or line only when it changes, so removing a node would misplace the next. */
function spellOutLocations(root: AstNode): void {
  let file: string | undefined;
  let line: number | undefined;
  forEachLocation(root, (location) => {
    file = location.file ??= file;
    line = location.line ??= line;
  });
}

/** The reverse of `spellOutLocations`, which also puts the keys back in clang's order. */
function elideLocations(root: AstNode): void {
  let last: Location = {};
  forEachLocation(root, (location) => {
    const { offset, file, line, ...rest } = location;
    for (const key of Object.keys(location)) Reflect.deleteProperty(location, key);
    const changed = file !== last.file ? { file, line } : line !== last.line ? { line } : {};
    Object.assign(location, { offset }, changed, rest);
    last = { file, line };
  });
}

function isFromLibrary(node: AstNode): boolean {
  const file = (node.loc?.expansionLoc ?? node.loc)?.file;
  return file !== undefined && file !== header;
}

/** Removes the library's comments and functions, bar the virtual ones, which shape a layout. */
function dropLibraryCode(node: AstNode): void {
  const isCode = (child: AstNode): boolean =>
    child.kind === "StaticAssertDecl" || (functionKinds.test(child.kind ?? "") && child.virtual !== true);
  node.inner = node.inner?.filter((child) =>
    child.kind === "FullComment" ? !isFromLibrary(node) : !(isFromLibrary(child) && isCode(child)),
  );
  node.inner?.forEach(dropLibraryCode);
}

function declarationsIn(scope: AstNode): AstNode[] {
  return (scope.inner ?? []).flatMap((node) =>
    scopeKinds.has(node.kind ?? "") ? declarationsIn(node) : [node],
  );
}

/** The sample's declarations, and each of the library's whose name they lead to, however indirectly. */
function findUsed(root: AstNode): Set<AstNode> {
  const declarations = declarationsIn(root);
  const used = new Set(
    declarations.filter((node) => !isFromLibrary(node) || node.kind === "UsingDirectiveDecl"),
  );
  const words = new Set<string>();
  for (const node of used) {
    const text = JSON.stringify(node, (key, value: unknown) =>
      ["loc", "range"].includes(key) ? undefined : value,
    );
    for (const word of text.match(/\w+/g) ?? []) words.add(word);
    for (const other of declarations) {
      const name = other.name ?? (other as { target?: AstNode }).target?.name;
      if (words.has(name ?? other.id ?? "")) used.add(other);
    }
  }
  return used;
}

function keepOnly(scope: AstNode, used: Set<AstNode>): void {
  scope.inner = scope.inner?.filter((node) => {
    if (!scopeKinds.has(node.kind ?? "")) return used.has(node);
    keepOnly(node, used);
    // An empty namespace stays: later blocks name it as their first declaration.
    return node.kind === "NamespaceDecl" || Boolean(node.inner?.length);
  });
}

/** Ids are addresses. Numbering them makes the file the same on every run. */
function renumberIds(json: string): string {
  const numbers = new Map<string, number>();
  return json.replace(/"0x[0-9a-f]{6,}"/g, (id) => {
    if (!numbers.has(id)) numbers.set(id, numbers.size + 1);
    return `"0x${(numbers.get(id) ?? 0).toString(16)}"`;
  });
}

const dump = execFileSync("clang++-19", [...dumpArguments, header], { cwd: samplesDir, maxBuffer: 2 ** 29 });
const root = JSON.parse(dump.toString()) as AstNode;
spellOutLocations(root);
dropLibraryCode(root);
keepOnly(root, findUsed(root));
elideLocations(root);
writeFileSync(`${samplesDir}/rover.json.gz`, gzipSync(renumberIds(JSON.stringify(root)), { level: 9 }));
