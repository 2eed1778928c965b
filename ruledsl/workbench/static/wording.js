// Numbers and texts as the page writes them.

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const onOneLine = (text) => text.replace(/\s+/g, " ");
