/**
 * The attributes that can hold one of the page's sentences, each with the data attribute that names it.
 * @type {Record<string, string>}
 */
const ATTRIBUTES = { "aria-label": "data-label", title: "data-title", placeholder: "data-placeholder" };

/**
 * Puts the page's own sentences into another language, in its templates too.
 * @param {Record<string, string>} words the sentences by name, and their `language`
 */
export function showWords(words) {
  document.documentElement.lang = words.language ?? "";
  const templates = [...document.querySelectorAll("template")].map((template) => template.content);
  for (const root of [document, ...templates]) {
    for (const element of root.querySelectorAll("[data-text]")) {
      element.textContent = words[element.getAttribute("data-text") ?? ""] ?? "";
    }
    for (const [attribute, source] of Object.entries(ATTRIBUTES)) {
      for (const element of root.querySelectorAll(`[${source}]`)) {
        element.setAttribute(attribute, words[element.getAttribute(source) ?? ""] ?? "");
      }
    }
  }
}
