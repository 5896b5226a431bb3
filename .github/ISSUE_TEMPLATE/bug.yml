name: Bug report
description: Something failed, or did not do what the manual says
labels: [bug]
body:
  - type: markdown
    attributes:
      value: >-
        For a fault that could leak a key or let something out of its bounds, use
        **Report a vulnerability** on the Security tab, and not this form.
  - type: textarea
    id: what
    attributes:
      label: What happened, and what did you expect?
    validations:
      required: true
  - type: textarea
    id: steps
    attributes:
      label: How can it be repeated?
      description: >-
        The command or tool call, and its whole error message. Prompts and answers may hold your own
        code, so read them first.
      render: shell
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: Output of `consult doctor`
      description: >-
        It shows no key or password, and your home directory as `~`. It does name your providers,
        models and agents, and paths outside your home directory. Add `--ping` if a provider fails,
        or `--ask` if an agent CLI does; these make a small call to each, and can show a server's
        address. If consult does not start, paste its error and say which system you use.
      render: text
    validations:
      required: true
  - type: input
    id: route
    attributes:
      label: How did you install and start it?
      placeholder: Built from source, started by Claude Code 2.1
