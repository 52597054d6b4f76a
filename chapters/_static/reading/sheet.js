// A button that prints the lecture's sheet, and nothing else of its page.
(() => {
  "use strict";

  const { classList } = document.body;
  const print = bookDom.button("Print this sheet", () => {
    classList.add("sheet-alone");
    window.print();
  });
  print.className = "print-sheet";
  addEventListener("afterprint", () => classList.remove("sheet-alone"));
  document.getElementById("the-lecture-on-one-sheet").append(print);
})();
