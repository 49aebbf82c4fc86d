// What is wrong with the page's layout, as a list of sentences. It is evaluated in the page.
(inSight) => {
  const faults = [];
  const root = document.querySelector("dialog[open]") ?? document.body;
  const shown = (element) => element.checkVisibility() && !element.closest("[inert]");
  const all = (selector) => [...root.querySelectorAll(selector)].filter(shown);
  const report = (element, fault) =>
    faults.push(
      `${element.tagName}.${element.className} ${element.textContent.slice(0, 20)}: ${fault}`,
    );

  function* ancestors(element) {
    for (let at = element.parentElement; at; at = at.parentElement) yield at;
  }

  /** A toast that lets taps through still hides what is under it. */
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets = [sheet];

  function look(element) {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) {
      return report(element, "out of reach");
    }
    for (const down of [0.15, 0.5, 0.85]) {
      const found = document.elementFromPoint(left + width / 2, top + height * down);
      if (!element.contains(found)) return report(element, `covered by ${found?.className}`);
    }
  }

  for (const selector of inSight) {
    if (all(selector).length === 0) faults.push(`there is no ${selector}`);
    all(selector)
      .filter(({ clientWidth }) => clientWidth > 0)
      .forEach(look);
  }

  // Only as a finger would: up and down in boxes that scroll, and across a bracket.
  for (const control of all("a, button, input, select, summary")) {
    const scrollers = [...ancestors(control)].filter((box) =>
      ["auto", "scroll"].includes(getComputedStyle(box).overflowY),
    );
    const before = scrollers.map((box) => box.scrollTop);
    for (const box of scrollers) {
      const [inner, outer] = [control, box].map((each) => each.getBoundingClientRect());
      if (box.matches(".pan")) box.scrollLeft += inner.left - outer.left;
      box.scrollTop += inner.top + inner.height / 2 - (outer.top + outer.height / 2);
    }
    look(control);
    scrollers.forEach((box, index) => (box.scrollTop = before[index]));
  }

  // These are short on purpose, and the whole of each is shown somewhere else.
  const abridged = ".me *, .who *, .said, .avatar, .fixture *";
  for (const element of all(`*:not(${abridged}, input, svg, svg *, .card *)`)) {
    const { overflowX, overflowY } = getComputedStyle(element);
    const tooWide = overflowX === "hidden" && element.scrollWidth > element.clientWidth + 1;
    const tooTall = overflowY === "hidden" && element.scrollHeight > element.clientHeight + 1;
    if (tooWide || tooTall) report(element, "cut off");
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");

  document.adoptedStyleSheets = [];
  return faults;
};
