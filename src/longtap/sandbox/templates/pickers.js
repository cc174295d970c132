// A picker is a button, the dialog after it, and the hidden input after that.

const spell = (day, parts) => day.toLocaleDateString("en-GB", { timeZone: "UTC", month: "long", year: "numeric", ...parts });

function drawMonth(picker, monthsOn) {
  const grid = picker.querySelector(".month");
  const day = new Date(`${grid.dataset.month.slice(0, 7)}-01`);
  day.setUTCMonth(day.getUTCMonth() + monthsOn);
  grid.dataset.month = day.toISOString();
  picker.querySelector("h2").textContent = spell(day);
  grid.replaceChildren();
  for (const month = day.getUTCMonth(); day.getUTCMonth() === month; day.setUTCDate(day.getUTCDate() + 1)) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      value: day.toISOString().slice(0, 10),
      textContent: day.getUTCDate(),
      ariaLabel: spell(day, { day: "numeric" }),
    });
    button.style.gridColumn = day.getUTCDay() || 7;
    button.classList.toggle("chosen", button.value === picker.nextElementSibling.value);
    grid.append(button);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const picker = button?.role === "combobox" ? button.nextElementSibling : button?.closest(".picker");
  if (!picker) return;
  if (button.value) {
    picker.nextElementSibling.value = button.value;
    picker.previousElementSibling.textContent = button.ariaLabel ?? button.value;
    for (const option of picker.querySelectorAll("[role=option]")) option.ariaSelected = option === button;
  }
  if (button.value || "close" in button.dataset) picker.close();
  else if (picker.querySelector(".month")) drawMonth(picker, Number(button.dataset.months ?? 0));
});
