// What is on the stage at this moment, as one SVG that needs nothing else.

const kept =
  `fill stroke stroke-width stroke-dasharray stroke-linejoin paint-order opacity font-family
  font-size font-weight text-anchor text-decoration-line`.split(/\s+/);
const margin = 12;
const lineHeight = 22;

function element(name: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return made;
}

function styledCopy(drawing: SVGSVGElement): SVGSVGElement {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((each, place) => {
    const style = getComputedStyle(originals[place] ?? drawing);
    each.setAttribute(
      "style",
      kept.map((key) => `${key}:${style.getPropertyValue(key)}`).join(";"),
    );
    for (const key of ["class", "role", "tabindex"]) each.removeAttribute(key);
  });
  copy.setAttribute("overflow", "visible");
  return copy;
}

function linesOf(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.floor(width / 8)}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

/** Each drawing of the stage below its heading, and the caption below them all. */
export function slideOf(stage: Element, headings: string[], caption: string): string {
  const { color, backgroundColor, fontFamily } = getComputedStyle(
    stage.querySelector(".panel") ?? stage,
  );
  const drawings = [...stage.querySelectorAll<SVGSVGElement>(".canvas > svg")];
  const width = Math.max(...drawings.map((each) => each.width.baseVal.value), 300);
  const slide = element("svg", { "font-family": fontFamily, "font-size": 15, fill: color });
  slide.append(element("rect", { width: "100%", height: "100%", fill: backgroundColor }));
  let y = margin;
  const write = (text: string): void => {
    for (const line of linesOf(text, width)) {
      slide.appendChild(element("text", { x: margin, y: y + 15 })).textContent = line;
      y += lineHeight;
    }
  };
  drawings.forEach((drawing, place) => {
    write(headings[place] ?? "");
    slide
      .appendChild(element("g", { transform: `translate(${margin} ${y})` }))
      .append(styledCopy(drawing));
    y += drawing.height.baseVal.value + margin;
  });
  write(caption);
  slide.setAttribute("viewBox", `0 0 ${width + 2 * margin} ${y + margin}`);
  return new XMLSerializer().serializeToString(slide);
}
