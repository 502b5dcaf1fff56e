// `make lint` joins the pages' scripts into one, as a page does, with this file last.
// It names what a browser has and the linter does not know, and what the templates call.
import { devicePixelRatio, document, getComputedStyle, history, Option, ResizeObserver } from "browser";
export { Listing, showAlone };
