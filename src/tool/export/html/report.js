const collator = new Intl.Collator('en', {numeric: true});
function sortBy(heading) {
  const table = heading.closest('table'), body = table.tBodies[0];
  const isText = heading.classList.contains('text');
  const before = heading.getAttribute('aria-sort');
  const ascending = before ? before === 'descending' : isText || heading.cellIndex === 0;
  const compare = isText ? collator.compare : (a, b) => a - b;
  const value = cell => cell.dataset.value ?? cell.textContent;
  const key = row => value(row.cells[heading.cellIndex]);
  const rows = [...body.rows].sort((a, b) => (ascending ? 1 : -1) * compare(key(a), key(b)));
  body.replaceChildren(...rows);
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  table.classList.add('sorted');
}
for (const heading of document.querySelectorAll('.layers th')) {
  const button = document.createElement('button');
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener('click', () => sortBy(heading));
}
