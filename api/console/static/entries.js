// Keeps what a person has ticked, chosen and typed on each card. Deciding a card loads a
// new page, on which the others would otherwise start afresh, with every line ticked again.

const fieldsOf = (card) => [...card.querySelectorAll("[type=checkbox], [type=radio], textarea")];
const isText = (field) => field.type === "textarea";
const keyOf = (field) => (isText(field) ? field.name : `${field.name}=${field.value}`);

// saveEntries keeps a card's entries for as long as the tab is open.
export function saveEntries(card) {
  const entries = fieldsOf(card).map((field) => [keyOf(field), isText(field) ? field.value : field.checked]);
  sessionStorage.setItem(card.id, JSON.stringify(entries));
}

// restoreEntries puts back a card's saved entries, and reports whether it had any.
export function restoreEntries(card) {
  const entries = new Map(JSON.parse(sessionStorage.getItem(card.id)));
  for (const field of fieldsOf(card)) {
    const entry = entries.get(keyOf(field));
    if (entry === undefined) continue;
    if (isText(field)) {
      field.value = entry;
      field.closest("details").open = entry !== "";
    } else {
      field.checked = entry;
    }
  }
  return entries.size > 0;
}

// forgetEntries keeps one person's entries from the next who signs in.
export function forgetEntries() {
  sessionStorage.clear();
}
