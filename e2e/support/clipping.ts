// Finds controls, warnings and labels that are cut off.
import type { Page } from "@playwright/test";

/**
 * The text of each that does not fit its own box, or that sticks out of a box which cannot scroll to it.
 * Names in lists, maps and hex views may be abridged, and a graph is panned, so those are not looked at.
 */
export function clipped(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const wanted =
      "button, .button, select, label, h2, th, summary, .tabs a, .caution, .callout, .badge, .label:not(.list-row *)";
    const isCut = (element: Element): boolean => {
      const box = element.getBoundingClientRect();
      const own = getComputedStyle(element);
      if (own.overflowY === "hidden" && element.scrollHeight > element.clientHeight + 1) return true;
      if (
        !element.matches(".label") &&
        own.display !== "inline" &&
        element.scrollWidth > element.clientWidth + 1 &&
        own.overflowX !== "auto"
      )
        return true;
      for (let around = element.parentElement; around; around = around.parentElement) {
        const [style, frame] = [getComputedStyle(around), around.getBoundingClientRect()];
        if (style.overflowX !== "visible" && (box.right > frame.right + 1 || box.left < frame.left - 1))
          return true;
        if (style.overflowY === "auto") return false;
        if (style.overflowY !== "visible" && box.bottom > frame.bottom + 1) return true;
      }
      return false;
    };
    const shown = [...document.querySelectorAll(wanted)].filter(
      (it) => it.checkVisibility() && !it.closest(".sheet"),
    );
    const labels = [...document.querySelectorAll(".edge-label")];
    const covers = (a: Element, b: Element): boolean => {
      const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      return a !== b && across > 1 && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
    };
    const covered = labels.filter((label) => labels.some((other) => covers(label, other)));
    return [...shown.filter(isCut), ...covered].map((element) => element.textContent.slice(0, 60));
  });
}
