// The page that `kaya review --html` writes.

import { byId } from "../shared/dom.js";
import { ReviewView, players } from "../shared/review.js";

const reviewed = JSON.parse(byId("review").textContent ?? "").data;
document.title = `${players(reviewed)} · Kaya review`;
new ReviewView(byId("screen")).open(reviewed);
