// Runs in the page before it starts, and times it from within. See the Probe interface in browser.ts.
(() => {
  let unanswered = 0;
  let longestTask = 0;

  // Every call that the page makes of its worker ends in one "Done" message.
  self.Worker = class extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} parameters */
    constructor(...parameters) {
      super(...parameters);
      this.addEventListener("message", ({ data }) => {
        if (typeof data === "object" && "Done" in data) unanswered--;
      });
    }

    /** @param {object} message */
    postMessage(message) {
      if ("Call" in message) unanswered++;
      super.postMessage(message);
    }
  };

  /** @returns {Promise<unknown>} */
  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    return new Promise((resolve) => (port1.onmessage = resolve));
  }

  /**
   * Waits for the first frame in which `isShown` holds to be drawn.
   * @param {() => boolean} isShown
   * @returns {Promise<void>}
   */
  async function drawn(isShown) {
    const deadline = performance.now() + 5000;
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() > deadline) throw new Error(`Never held: ${isShown.toString()}`);
    } while (!isShown());
    await nextTask();
  }

  /**
   * @param {string} text
   * @returns {void}
   */
  function search(text) {
    const field = /** @type {HTMLInputElement} */ (document.querySelector("[role=searchbox]"));
    field.value = text;
    field.dispatchEvent(new InputEvent("input", { bubbles: true }));
  }

  /**
   * @param {string} selector
   * @returns {Promise<void>}
   */
  function appeared(selector) {
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
  }

  /** @returns {Promise<Event>} */
  function picked() {
    return new Promise((resolve) => {
      addEventListener("change", resolve, { capture: true });
    });
  }

  Reflect.set(self, "probe", {
    /** @type {(name: string) => Promise<number>} */
    async firstHit(name) {
      const { timeStamp } = await picked();
      new PerformanceObserver((list) => {
        longestTask = Math.max(longestTask, ...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
      await appeared("[role=searchbox]");
      search(name);
      await drawn(() => document.querySelector("#types-0 .label")?.textContent === name);
      return performance.now() - timeStamp;
    },

    /** @type {() => number} */
    longestTask: () => longestTask,

    /** @type {(text: string) => Promise<number>} */
    async type(text) {
      const start = performance.now();
      search(text);
      await nextTask();
      await drawn(() => unanswered === 0);
      return performance.now() - start;
    },

    /** @type {(key: string) => Promise<number>} */
    async open(key) {
      const start = performance.now();
      location.hash = `dump=module14.json&type=${key}`;
      await drawn(
        () => document.querySelector("h1")?.textContent === key && !!document.querySelector(".cell"),
      );
      return performance.now() - start;
    },

    /** @type {(label: string, text: string) => Promise<number>} */
    async edit(label, text) {
      const field = /** @type {HTMLInputElement} */ (document.querySelector(`input[aria-label="${label}"]`));
      const start = performance.now();
      field.value = text;
      field.dispatchEvent(new InputEvent("input", { bubbles: true }));
      await nextTask();
      await drawn(() => unanswered === 0);
      return performance.now() - start;
    },

    /** @type {() => Promise<number>} */
    async parse() {
      const input = Object.assign(document.createElement("input"), { id: "peer", type: "file" });
      document.body.append(input);
      await picked();
      const start = performance.now();
      JSON.parse((await input.files?.[0]?.text()) ?? "");
      return performance.now() - start;
    },
  });
})();
