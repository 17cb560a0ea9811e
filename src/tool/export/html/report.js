const collator = new Intl.Collator('en', {numeric: true});

/* What a cell sorts by: null if it has no value, which goes last in either direction. */
function keyOf(cell, isText) {
  const shown = cell.querySelector('p') ?? cell.querySelector('b') ?? cell;
  if (shown.textContent === '–') return null;
  return isText ? shown.textContent : Number(cell.dataset.value ?? cell.textContent);
}

function sortBy(heading) {
  const table = heading.closest('table'), body = table.tBodies[0];
  const isText = heading.matches('.text, .name');
  const before = heading.getAttribute('aria-sort');
  const ascending = before ? before === 'descending' : isText || heading.cellIndex === 0;
  const compare = isText ? collator.compare : (a, b) => a - b;
  const keyed = [...body.rows].map(row => [keyOf(row.cells[heading.cellIndex], isText), row]);
  keyed.sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null)
                                                    : (ascending ? 1 : -1) * compare(a, b));
  body.replaceChildren(...keyed.map(([, row]) => row));
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  table.classList.add('sorted');

  /* The first row of the new order may have been among the folded ones. */
  const rest = table.closest('.table').querySelector('input.rest');
  if (rest) rest.checked = true;
  table.parentNode.scrollTop = 0;
  heading.scrollIntoView({block: 'nearest', inline: 'nearest'});
}

for (const heading of document.querySelectorAll('th')) {
  const button = document.createElement('button');
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener('click', () => sortBy(heading));
}
