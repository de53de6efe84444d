// The page that `kaya review --html` writes.

import { byId } from "../shared/dom.js";
import { ReviewView } from "../shared/review.js";
import { versus } from "../shared/text.js";

const reviewed = JSON.parse(byId("review").textContent ?? "").data;
document.title = `${versus([reviewed.names.black, reviewed.names.white])} · Kaya review`;
new ReviewView(byId("screen")).open(reviewed);
