// The cookie is set. A navigation that begins here carries it, and leaves the token behind.
location.replace(`./${location.hash}`);
