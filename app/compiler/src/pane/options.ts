// The card with the flags, the folders, and the ways to add and save files.
import { split } from "shlex";
import { messageOf } from "../messages.ts";
import { DEFAULTS, sdkOf, withSdk, type Options } from "../options.ts";
import { button, element } from "./dom.ts";

interface Actions {
  configure: (options: Partial<Options>) => void;
  give: (files: FileList) => void;
  save: () => void;
}

export class OptionsCard {
  readonly element: HTMLElement;
  private options = DEFAULTS;
  private readonly flags = element("input", {
    type: "text",
    spellcheck: false,
    placeholder: "-DNDEBUG -fshort-enums",
  });
  private readonly includeFolders = element("textarea", { rows: 3, spellcheck: false });
  private readonly sdkFolders = element("textarea", { rows: 2, spellcheck: false });

  constructor({ configure, give, save }: Actions) {
    this.flags.onchange = (): void => {
      try {
        split(this.flags.value);
      } catch (error) {
        this.flags.setCustomValidity(messageOf(error));
        this.flags.reportValidity();
        return;
      }
      this.flags.setCustomValidity("");
      configure({ flags: this.flags.value });
    };
    const linesOf = ({ value }: HTMLTextAreaElement): string[] =>
      value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    this.includeFolders.onchange = (): void => {
      configure({ includeFolders: linesOf(this.includeFolders) });
    };
    this.sdkFolders.onchange = (): void => {
      configure(withSdk(this.options, linesOf(this.sdkFolders)));
    };
    const picker = (label: string, webkitdirectory: boolean): HTMLElement => {
      const input = element("input", { type: "file", multiple: true, webkitdirectory });
      input.onchange = (): void => {
        if (input.files) give(input.files);
        input.value = "";
      };
      return element("label", { className: "button file-picker" }, label, input);
    };
    const field = (label: string, hint: string, control: HTMLElement): HTMLElement =>
      element(
        "label",
        { className: "field" },
        element("span", {}, element("strong", {}, label), element("span", { className: "muted" }, hint)),
        control,
      );
    this.element = element(
      "div",
      { className: "card code-options", hidden: true },
      field("Flags", "", this.flags),
      field("Include folders", ", one on each line", this.includeFolders),
      field("SDK folders", " for this target, in place of the page's libraries", this.sdkFolders),
      element(
        "div",
        { className: "toolbar" },
        picker("Add files", false),
        picker("Add a folder", true),
        button("Save this file", save),
      ),
    );
  }

  draw(options: Options): void {
    this.options = options;
    const values = [options.flags, options.includeFolders.join("\n"), sdkOf(options).join("\n")];
    [this.flags, this.includeFolders, this.sdkFolders].forEach((control, index) => {
      if (control !== document.activeElement) control.value = values[index] ?? "";
    });
  }
}
