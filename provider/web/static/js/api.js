export function apiUrl(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return `api/${path}?${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** Fails with a message for the user, and with `candidates` where a name was not understood. */
export async function get(path, query, signal) {
  const response = await fetch(apiUrl(path, query), { signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Check that it is running, then reload.");
  });
  if (response.ok) return response.json();
  const { detail, candidates } = await response.json().catch(() => ({}));
  const reason = typeof detail === "string" ? detail : `The server answered with status ${response.status}.`;
  const message = response.status === 401 ? "Your Airflow session has ended. Reload to sign in again." : reason;
  throw Object.assign(new Error(message), { candidates });
}
