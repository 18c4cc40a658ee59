// A scrolling window on a drawing, which can be dragged and zoomed.

import { h } from "./dom.js";

const [MIN_SCALE, MAX_SCALE] = [0.2, 1.6];
const LEGIBLE_SCALE = 0.7;

export class Viewport {
  #scale = 1;
  #size = { width: 0, height: 0 };

  constructor(drawing) {
    this.drawing = drawing;
    this.frame = h(".frame", drawing);
    this.element = h(".viewport", this.frame);
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
    this.element.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
  }

  resize({ width, height }) {
    this.#size = { width, height };
    Object.assign(this.drawing.style, { width: `${width}px`, height: `${height}px` });
    this.#apply(this.#scale);
  }

  /** Unless `whole` is asked for, text stays legible and the rest is left to scrolling. */
  fit(whole) {
    const { offsetWidth, offsetHeight } = this.element;
    const scale = Math.min(1, (offsetWidth - 2) / this.#size.width, (offsetHeight - 2) / this.#size.height);
    this.#apply(Math.max(scale, whole ? MIN_SCALE : LEGIBLE_SCALE));
  }

  /** As near to the middle as the drawing's edges allow. Unlike scrollIntoView, this leaves the page where it is. */
  centre(child) {
    const [inner, outer] = [child, this.element].map((element) => element.getBoundingClientRect());
    const offset = (near, far) => (inner[near] + inner[far] - outer[near] - outer[far]) / 2;
    this.element.scrollBy(offset("left", "right"), offset("top", "bottom"));
  }

  /** Keeps the middle of the window where it is. */
  zoom(factor) {
    const { element } = this;
    const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.#scale * factor));
    const grown = (offset, length) => ((offset + length / 2) * scale) / this.#scale - length / 2;
    const place = [grown(element.scrollLeft, element.clientWidth), grown(element.scrollTop, element.clientHeight)];
    this.#apply(scale);
    element.scrollTo(...place);
  }

  #apply(scale) {
    this.#scale = scale;
    this.drawing.style.scale = scale;
    Object.assign(this.frame.style, {
      width: `${this.#size.width * scale}px`,
      height: `${this.#size.height * scale}px`,
    });
  }

  #pinch(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY / 400));
  }

  #drag(event) {
    const { element } = this;
    if (event.pointerType !== "mouse" || event.button || event.target.closest("button")) return;
    element.setPointerCapture(event.pointerId);
    element.onpointermove = ({ movementX, movementY }) => element.scrollBy(-movementX, -movementY);
    element.onlostpointercapture = () => (element.onpointermove = null);
  }
}
