// Makes elements. Text is only ever added as text.

type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", onclick, className }, label);
}

export function select(ariaLabel: string, choose: (value: string) => void): HTMLSelectElement {
  const menu = element("select", { ariaLabel, title: ariaLabel });
  menu.onchange = (): void => {
    choose(menu.value);
  };
  return menu;
}

export function fill(
  menu: HTMLSelectElement,
  values: string[],
  value: string,
  label: (value: string) => string = String,
): void {
  if (values.join("\n") !== Array.from(menu.options, (option) => option.value).join("\n")) {
    menu.replaceChildren(...values.map((it) => new Option(label(it), it)));
  }
  menu.value = value;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
