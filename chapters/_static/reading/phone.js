// On a narrow screen: the menu opens at the present page, the contents close behind the reader, and
// a figure can be enlarged.
(() => {
  "use strict";

  const { make, button } = bookDom;
  const menu = document.querySelector(".bd-sidebar-primary");

  // On opening the menu, the theme puts the focus on its first link. Pass it on.
  menu?.querySelector("a, button")?.addEventListener("focus", ({ relatedTarget }) => {
    const isOpen = document.getElementById("pst-primary-sidebar-checkbox").checked;
    const present = menu.querySelector("a.current");
    if (!isOpen || !present || menu.contains(relatedTarget)) return;
    present.focus({ preventScroll: true });
    requestAnimationFrame(() => {
      menu.scrollTop += present.getBoundingClientRect().top - innerHeight / 3;
    });
  });

  document.querySelector(".bd-sidebar-secondary")?.addEventListener("click", ({ target }) => {
    if (target.closest("a"))
      document.getElementById("pst-secondary-sidebar-checkbox").checked = false;
  });

  function enlarge({ src, alt }) {
    const view = make("div", { tabIndex: 0 }, make("img", { src, alt }));
    const dialog = make("dialog", { className: "enlarged", ariaLabel: "Enlarged figure" });
    dialog.append(button("Close", null), view);
    dialog.onclick = () => dialog.close(); // on the button or anywhere else
    dialog.onclose = () => {
      dialog.remove();
      if (history.state?.enlarged) history.back();
    };
    document.body.append(dialog);
    dialog.showModal();
    history.pushState({ enlarged: true }, ""); // so that Back closes the figure, not the chapter
  }

  addEventListener("popstate", () => document.querySelector("dialog.enlarged")?.close());

  for (const image of document.querySelectorAll(".bd-article figure img")) {
    image.onclick = () => enlarge(image);
    const offer = button("Enlarge the figure", image.onclick);
    offer.className = "enlarge";
    image.after(offer);
  }
})();
