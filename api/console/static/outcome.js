// Closes a request that was settled elsewhere while the person was answering it here.

// isBegun reports whether a node is a request with the person's entries, or with their cursor in its reason.
export const isBegun = (node) => node.matches(".card:is(.touched, .closed, :has(textarea:focus))");

// showOutcome puts the outcome in place of the card's buttons. The reason keeps its text and the focus.
export function showOutcome(card, outcome) {
  card.classList.add("closed");
  for (const part of card.querySelectorAll(".deadline, .wider, .answers")) part.remove();
  for (const tick of card.querySelectorAll("[type=checkbox], [type=radio]")) tick.disabled = true;
  outcome.removeAttribute("id");
  const dismiss = Object.assign(document.createElement("button"), { type: "button", className: "dismiss", textContent: "Dismiss" });
  card.querySelector("form").append(outcome, dismiss);
}
