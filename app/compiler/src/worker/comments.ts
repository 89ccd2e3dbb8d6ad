// This build of clang crashes when it dumps a comment that is not UTF-8, where others put in a replacement.
import { isUtf8, type Bytes } from "../files.ts";

const LITERAL_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(\/\/(?:\\\r?\n|.)*|\/\*[^]*?\*\/)/g;
const QUESTION_MARK = 63;

/** A file with `?` for each such comment's bytes beyond ASCII. Every offset stays, and so does every literal. */
export function withPlainComments(bytes: Bytes): Bytes {
  if (isUtf8(bytes)) return bytes;
  const plain = bytes.slice();
  // In this encoding each byte is one character.
  for (const { index, 1: comment } of new TextDecoder("latin1").decode(bytes).matchAll(LITERAL_OR_COMMENT)) {
    const part = plain.subarray(index, index + (comment?.length ?? 0));
    if (!isUtf8(part)) part.set(part.map((byte) => (byte < 128 ? byte : QUESTION_MARK)));
  }
  return plain;
}
