// Keeps the last few scenes that no link can hold, so that a reload or Back finds them again.
import type { OwnSource } from "./protocol.js";

const STORE = "scenes";
const MOST_KEPT = 8;

function done<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openStore(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  const opening = indexedDB.open("volery");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return (await done(opening)).transaction(STORE, mode).objectStore(STORE);
}

/** Names must sort by their age. Where the browser keeps nothing, this one fetches nothing. */
export async function keep(name: string, source: OwnSource): Promise<void> {
  try {
    const store = await openStore("readwrite");
    await done(store.put(source, name));
    for (const old of (await done(store.getAllKeys())).slice(0, -MOST_KEPT)) store.delete(old);
  } catch {
    // The page then asks for the files again.
  }
}

export function fetchKept(name: string): Promise<OwnSource | undefined> {
  return openStore("readonly")
    .then((store) => done<OwnSource | undefined>(store.get(name)))
    .catch(() => undefined);
}
