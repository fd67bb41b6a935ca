// Keeps the copy of the answers in the notebook's outputs up to date.
//
// The kernel updates that output by its display id, but a page forgets those ids when it is reloaded. So the page
// itself puts each new version into its notebook, where it can reach that: in JupyterLab and Notebook 7.

const notebookOf = (model) => model.widget_manager?.context?.model;

function carryAnswers(model) {
  const { type, answers } = model.get("carried");
  for (const cell of notebookOf(model)?.cells ?? []) {
    for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
      const output = cell.outputs.get(index).toJSON();
      const held = output.data?.[type];
      if (held?.exercise !== answers?.exercise || !held) continue;
      if ((held.saved ?? "") <= (answers.saved ?? "") && JSON.stringify(held) !== JSON.stringify(answers)) {
        cell.outputs.set(index, { ...output, data: { ...output.data, [type]: answers } });
      }
    }
  }
}

function initialize({ model }) {
  if (!model.get("carried")) return;
  model.on("change:carried", () => carryAnswers(model));
  carryAnswers(model);
}
