// A click on a vector's picture asks for the numbers under the pointer. It runs before pick.js.
element.addEventListener("click", (event) => {
  const picture = event.target.closest(".vector");
  if (!picture) return;
  const box = picture.getBoundingClientRect(), count = (name) => Number(picture.style.getPropertyValue(name));
  const row = Math.floor(((event.clientY - box.top) / box.height) * count("--rows"));
  const column = Math.floor(((event.clientX - box.left) / box.width) * count("--columns"));
  const page = Math.floor((row * count("--columns") + column) / picture.dataset.perPage);
  picture.dataset.pick = JSON.stringify({ ...JSON.parse(picture.dataset.pick), page });
}, true);
