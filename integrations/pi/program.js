// How consult is started. In the copy that `consult install --replace` makes, this names its path.
export default { program: "consult", env: {} };
