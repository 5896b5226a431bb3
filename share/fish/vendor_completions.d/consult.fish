# Completions of consult for fish, as `consult completions fish` prints them.

# Prints the rows for a command. Each is ITEM|VALUES|HELP.
function __consult_rows
    switch "$argv[1]"
        case ''
            printf '%s\n' \
                'panel|command|Ask a panel, and get each member'\''s answer' \
                'synthesise|command|Write a new verdict from a stored run'\''s answers' \
                'refine|command|Ask in rounds, until an arbiter is satisfied' \
                'sequence|command|Consult on several questions in turn, each seeing the verdicts before it' \
                'vote|command|Have models vote on a question with one short answer' \
                'delphi|command|Have a panel deliberate claim by claim, and count its agreement' \
                'factcheck|command|Have a panel check a claim against the web' \
                'run|command|Run a workflow: stages of consultants, each building on the last' \
                'workflows|command|List the workflows' \
                'eval|command|Measure models and their votes on your own questions' \
                'ask|command|Ask an agent CLI or a model, in a conversation that can go on' \
                'review|command|Have several reviewers check uncommitted work or a branch' \
                'tasks|command|List the tasks that were handed to agents' \
                'chat|command|Begin a conversation with one model, drawing on the project'\''s documents' \
                'conversations|command|List this project'\''s conversations' \
                'docs|command|List the commands for documents and memories' \
                'runs|command|List recent runs' \
                'show|command|Print a stored run, or one panellist'\''s answer' \
                'resume|command|Finish a run that was stopped, repeating no finished call' \
                'cancel|command|Stop a run, whichever process has it' \
                'view|command|Write a run'\''s report as one HTML file' \
                'export|command|Write a run as plain files' \
                'ledger|command|Show a day'\''s spending' \
                'gc|command|Remove old runs'\'' text, and keep the ledger' \
                'models|command|Show who can be asked now, and what each tier costs' \
                'ui|command|Open the web app: runs, spending, providers and documents' \
                'agents|command|Show the agent CLIs, their sign-in and their models' \
                'sessions|command|Show the live sessions of Claude Code, Codex and Grok' \
                'keys|command|Show which providers have a key, and where each comes from' \
                'install|command|Register consult with the coding agents and editors on this machine' \
                'uninstall|command|Take consult out of their settings, and put back what it replaced' \
                'settings|command|Show the settings, or change one' \
                'doctor|command|Check the set-up, with a remedy for every fault' \
                'hook|command|Hand an agent its messages (agents run this themselves)' \
                'call|command|Call any operation with JSON, and print JSON: for scripts' \
                'serve|command|Serve the tools to a coding agent, by MCP on stdio or HTTP' \
                'completions|command|Print a shell'\''s completion script' \
                'help|command|Explain a command and its flags; with --json, for programs' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--stance|name stances|How members without a stance of their own should look at it: neutral, staff_engineer, security, sre, product, contrarian, future_self, cost, junior, for, against, or a sentence' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--blinded|switch|Call the members panellist-1, panellist-2 and so on' \
                '--no-blinded|switch|' \
                '--capsule-kind|words decision research review|The form of each answer'\''s short summary (default decision)' \
                '--extract-capsules|switch|Get a short summary of each answer (on by default)' \
                '--no-extract-capsules|switch|' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--roles|text|Stances for single members, as name=stance' \
                '--synthesiser|name models|Who writes the verdict (default: the strongest member that answered)' \
                '--rubric|text|What the verdict is for: consensus (the default), code_review, research_brief, critique, or a sentence' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command' \
                '--version|switch|Print the version'
        case 'panel'
            printf '%s\n' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--stance|name stances|How members without a stance of their own should look at it: neutral, staff_engineer, security, sre, product, contrarian, future_self, cost, junior, for, against, or a sentence' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--blinded|switch|Call the members panellist-1, panellist-2 and so on' \
                '--no-blinded|switch|' \
                '--capsule-kind|words decision research review|The form of each answer'\''s short summary (default decision)' \
                '--extract-capsules|switch|Get a short summary of each answer (on by default)' \
                '--no-extract-capsules|switch|' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--peer-rank|switch|Have each member rank the others'\'' unnamed answers' \
                '--no-peer-rank|switch|' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'synthesise'
            printf '%s\n' \
                '1|words last|' \
                '--by-model|name models|Who writes the verdict (default: as for a new run)' \
                '--rubric|text|What the verdict is for: consensus (the default), code_review, research_brief, critique, or a sentence' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'refine'
            printf '%s\n' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--stance|name stances|How members without a stance of their own should look at it: neutral, staff_engineer, security, sre, product, contrarian, future_self, cost, junior, for, against, or a sentence' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--blinded|switch|Call the members panellist-1, panellist-2 and so on' \
                '--no-blinded|switch|' \
                '--capsule-kind|words decision research review|The form of each answer'\''s short summary (default decision)' \
                '--extract-capsules|switch|Get a short summary of each answer (on by default)' \
                '--no-extract-capsules|switch|' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--arbiter|name models|Who scores each round (default: the synthesiser)' \
                '--synthesiser|name models|Who writes the verdict (default: the strongest member that answered)' \
                '--rubric|text|What the verdict is for: consensus (the default), code_review, research_brief, critique, or a sentence' \
                '--threshold|text|The score, from 0 to 1, at which to stop (default 0.85)' \
                '--max-rounds|text|The most rounds (default 3)' \
                '--continuation-id|words last|An earlier run, whose question and conclusion are brought in' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'sequence'
            printf '%s\n' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--stance|name stances|How members without a stance of their own should look at it: neutral, staff_engineer, security, sre, product, contrarian, future_self, cost, junior, for, against, or a sentence' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--blinded|switch|Call the members panellist-1, panellist-2 and so on' \
                '--no-blinded|switch|' \
                '--capsule-kind|words decision research review|The form of each answer'\''s short summary (default decision)' \
                '--extract-capsules|switch|Get a short summary of each answer (on by default)' \
                '--no-extract-capsules|switch|' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--synthesiser|name models|Who writes the verdict (default: the strongest member that answered)' \
                '--rubric|text|What the verdict is for: consensus (the default), code_review, research_brief, critique, or a sentence' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'vote'
            printf '%s\n' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'delphi'
            printf '%s\n' \
                '--preset|words quick balanced research factcheck|The models, rounds and grounding (default balanced, or factcheck for a fact check)' \
                '--models|names models|The panel, in place of the preset'\''s: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of the preset'\''s: aliases or provider/model, with :N for copies' \
                '--administrator|name models|Who lists the claims and writes the conclusion (default: the strongest member)' \
                '--max-rounds|text|The most rounds, counting the blind one (default: the preset'\''s)' \
                '--threshold|text|The agreement at which the panel has converged (default 0.85)' \
                '--grounding|switch|Have members search the web (default: as the preset does)' \
                '--no-grounding|switch|' \
                '--expertise|words security finance medical legal engineering data-science economics architecture devops product|Have members answer as experts in this field' \
                '--diverse-personas|switch|Give each member a different role in the field' \
                '--no-diverse-personas|switch|' \
                '--auto-expertise|switch|Have the administrator design the experts for this question' \
                '--no-auto-expertise|switch|' \
                '--max-tokens|text|The most tokens, read and written, for the whole run' \
                '--format|words markdown json html text|The form of the synthesis (default markdown)' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'factcheck'
            printf '%s\n' \
                '--preset|words quick balanced research factcheck|The models, rounds and grounding (default balanced, or factcheck for a fact check)' \
                '--models|names models|The panel, in place of the preset'\''s: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of the preset'\''s: aliases or provider/model, with :N for copies' \
                '--administrator|name models|Who lists the claims and writes the conclusion (default: the strongest member)' \
                '--max-rounds|text|The most rounds, counting the blind one (default: the preset'\''s)' \
                '--threshold|text|The agreement at which the panel has converged (default 0.85)' \
                '--grounding|switch|Have members search the web (default: as the preset does)' \
                '--no-grounding|switch|' \
                '--expertise|words security finance medical legal engineering data-science economics architecture devops product|Have members answer as experts in this field' \
                '--diverse-personas|switch|Give each member a different role in the field' \
                '--no-diverse-personas|switch|' \
                '--auto-expertise|switch|Have the administrator design the experts for this question' \
                '--no-auto-expertise|switch|' \
                '--max-tokens|text|The most tokens, read and written, for the whole run' \
                '--format|words markdown json html text|The form of the synthesis (default markdown)' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'run'
            printf '%s\n' \
                '1|name workflows|' \
                '--context|files|A file that holds the conversation or other text; - for stdin' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'workflows'
            printf '%s\n' \
                '--hosted|switch|For Pi'\''s extension: take a request on stdin, and answer in lines of JSON' \
                '--no-hosted|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'eval'
            printf '%s\n' \
                '1|files|' \
                '--models|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '-m|names models|The panel, in place of a tier: aliases or provider/model, with :N for copies' \
                '--tier|name tiers|A named panel: auto (the default), nano, quick, standard, wide, deep, code, review' \
                '--limit|text|Ask only the first so many questions' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-output-tokens|text|Each call'\''s output limit, thinking included (default 16000)' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'ask'
            printf '%s\n' \
                '1|names agents|' \
                '--model|text|The agent CLI'\''s model, if not its default' \
                '--resume|text|Go on with this session, from an earlier answer' \
                '--file|files|Attach a file; repeat it for more' \
                '-f|files|Attach a file; repeat it for more' \
                '--diff|text|Attach a git diff' \
                '--attachments|files|A text file or an image to send with the question' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'review'
            printf '%s\n' \
                '--agents|names agents|The reviewers: agent CLIs or models (default: every CLI that is signed in or set up, else auto)' \
                '--base|text|Review the branch since it left this one, with the uncommitted work' \
                '--staged|switch|Review what is in git'\''s index, whatever the working tree holds' \
                '--no-staged|switch|' \
                '--focus|text|What the reviewers should look hardest at' \
                '--exclude|text|Paths to leave out, as in .gitignore, beside those in the setting review_exclude' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--cwd|folders|The project folder, where agent CLIs read (default: the working directory)' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--format|words text json markdown sarif|How to print the review (default text)' \
                '--sarif-file|files|Write the review to this file too, as SARIF' \
                '--fail-on|words critical high medium low|Exit 3 on a grounded finding this severe or worse, else 1 if the review is incomplete' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'tasks'
            printf '%s\n' \
                'start|command|Hand a task to a Codex or Grok worker, in the background' \
                'show|command|Print a task'\''s updates and its report, or follow them as they come' \
                'cancel|command|End a task and all that it started' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'tasks start'
            printf '%s\n' \
                '1|words codex grok|' \
                '--model|text|The agent CLI'\''s model, if not its default' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--cwd|folders|The project folder, which the worker may change (default: the working directory)' \
                '--worktree|switch|Work on a new branch, in a git worktree of its own' \
                '--no-worktree|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'tasks show'
            printf '%s\n' \
                '--wait-sec|text|Wait up to so many seconds for it to end (default 0)' \
                '--since|text|Give only the updates after this number (default 0)' \
                '--offset|text|Give the report from this byte (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'tasks cancel'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'chat'
            printf '%s\n' \
                'continue|command|Send the next message of a conversation' \
                'end|command|End a conversation' \
                '--mode|words general debug analyzeCode reviewArchitecture validatePlan explainConcept|What kind of help is wanted (default general)' \
                '--context|text|Code, errors or other text that the question is about' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--model|name models|Any panellist (default: the setting chat_model, else the strongest)' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'chat continue'
            printf '%s\n' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'chat end'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'conversations'
            printf '%s\n' \
                '--all|switch|Those of other projects too' \
                '--no-all|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs'
            printf '%s\n' \
                'add|command|Store files and directories, for searches and consultations to draw on' \
                'search|command|Find passages in the stored documents and memories' \
                'list|command|List the stored documents' \
                'show|command|Print a document'\''s passages as they are stored' \
                'rm|command|Forget a document or a memory; its file stays' \
                'move|command|File a document under another folder' \
                'folders|command|List the folders that documents are filed under' \
                'remember|command|Keep a note, to be searched with the documents' \
                'memories|command|List the memories' \
                'setup|command|Install a local model (about 100 MiB) to search by meaning' \
                'embed|command|Embed the stored text that has no vectors yet' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs add'
            printf '%s\n' \
                '*|files|' \
                '--if-exists|words skip allow replace|For a file that is stored already (default skip)' \
                '--folder|text|File them under this name' \
                '--shared|switch|Let every project see it' \
                '--no-shared|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs search'
            printf '%s\n' \
                '--doc-ids|text|Draw on these stored documents' \
                '--doc-titles|text|Draw on stored documents whose titles hold any of these' \
                '--folder|text|Draw on the stored documents in this folder' \
                '--top-k|text|The most passages to give (default 4)' \
                '--min-score|text|Leave out passages that score less, from 0 to 1 (default 0.35)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs list'
            printf '%s\n' \
                '--folder|text|List only this folder' \
                '--offset|text|Leave out this many at the start (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs show'
            printf '%s\n' \
                '--offset|text|Leave out this many at the start (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs rm'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs move'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs folders'
            printf '%s\n' \
                '--offset|text|Leave out this many at the start (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs remember'
            printf '%s\n' \
                '--category|words architecture backend db auth config flow other|What kind of thing it is' \
                '--shared|switch|Let every project see it' \
                '--no-shared|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs memories'
            printf '%s\n' \
                '--offset|text|Leave out this many at the start (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs setup'
            printf '%s\n' \
                '--from|files|The URL of a mirror of Hugging Face, or a folder that holds the files' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'docs embed'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'runs'
            printf '%s\n' \
                '--limit|text|How many to list (default 20)' \
                '--search|text|Only runs whose question, verdict, models or id hold all of these words' \
                '--tool|name tools|Only runs of this tool' \
                '--before|text|Only runs older than this one' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'show'
            printf '%s\n' \
                '1|words last|' \
                '--wait-sec|text|How long to wait for a run that is still going (default: a server'\''s --wait, else 0)' \
                '--offset|text|Start this many bytes into the answer or, with no slug, the result'\''s JSON (default 0)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'resume'
            printf '%s\n' \
                '1|words last|' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'cancel'
            printf '%s\n' \
                '1|words last|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'view'
            printf '%s\n' \
                '1|words last|' \
                '--open|switch|Open it in the browser too' \
                '--no-open|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'export'
            printf '%s\n' \
                '1|words last|' \
                '2|folders|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'ledger'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'gc'
            printf '%s\n' \
                '--older-than-days|text|Keep runs younger than this (default 30)' \
                '--dry-run|switch|Say what would be removed, and remove nothing' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'models'
            printf '%s\n' \
                'refresh|command|Update model ids and prices from a public list' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'models refresh'
            printf '%s\n' \
                '--from|files|A URL or file in the format of models.dev (the default source) or of OpenRouter' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'ui'
            printf '%s\n' \
                '--port|text|The port on loopback (default: the last one, or else a free one)' \
                '--open|switch|Open the browser (on by default; --no-open only prints the link)' \
                '--no-open|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'agents'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'sessions'
            printf '%s\n' \
                'send|command|Send a message to a live session' \
                'ask|command|Ask a read-only copy of a live session' \
                '--all|switch|Those on the whole machine, whatever the scope' \
                '--no-all|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'sessions send'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'sessions ask'
            printf '%s\n' \
                '--effort|words low medium high|How hard reasoning models should think' \
                '--max-run-usd|text|The most that the run may cost, in US dollars (default 5)' \
                '--max-privacy-tier|words local first_party aggregator|Bar every model beyond this tier, in any role' \
                '--dry-run|switch|Show who would be asked and the estimate, and call nobody' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys'
            printf '%s\n' \
                'list|command|The same as `consult keys`' \
                'set|command|Store a provider'\''s key, encrypted: typed without echo, or piped in' \
                'rm|command|Remove a provider'\''s stored key' \
                'test|command|Try a provider'\''s key, at no cost where the provider has a way' \
                'master|command|Keep the master key in the system keychain, or in a file' \
                'reset|command|Set the stored keys aside and start afresh, deleting nothing' \
                '--provider|name providers|Only this provider' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys list'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys set'
            printf '%s\n' \
                '1|name providers|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys rm'
            printf '%s\n' \
                '1|name providers|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys test'
            printf '%s\n' \
                '1|name providers|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys master'
            printf '%s\n' \
                '1|words keychain file|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'keys reset'
            printf '%s\n' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'install'
            printf '%s\n' \
                '*|names hosts|' \
                '--replace|switch|Swap the entries of the tools that consult replaces, keeping their environment' \
                '--no-replace|switch|' \
                '--latest|switch|Have hosts start the latest release through npx, if consult came from npm' \
                '--no-latest|switch|' \
                '--sessions|words off repo machine|Whose live sessions agents may list and ask' \
                '--messages|words off on|Whether agents may send messages to those sessions, through hooks' \
                '--tasks|words off on|Whether agents may start workers that edit files' \
                '--dry-run|switch|Show the edits, and make none' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'uninstall'
            printf '%s\n' \
                '*|names hosts|' \
                '--dry-run|switch|Show the edits, and make none' \
                '--no-dry-run|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'settings'
            printf '%s\n' \
                '1|name settings|' \
                '--unset|switch|Take the setting out of config.json, so that its default applies' \
                '--no-unset|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'doctor'
            printf '%s\n' \
                '--ping|switch|Make the smallest call to each provider' \
                '--no-ping|switch|' \
                '--ask|switch|Ask each agent CLI for one word' \
                '--no-ask|switch|' \
                '--config|switch|Only print a block to paste into a host'\''s settings' \
                '--no-config|switch|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'hook'
            printf '%s\n' \
                '--session|text|For `codex wait`: the session to wake once its turn ends' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'call'
            printf '%s\n' \
                '1|name tools|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'serve'
            printf '%s\n' \
                '--tools|text|The groups of tools to offer, with commas between' \
                '--wait|text|Seconds until a call that is still running returns what it has so far' \
                '--http|text|Serve MCP and JSON routes over HTTP, at HOST:PORT or a port on loopback' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'completions'
            printf '%s\n' \
                '1|words bash zsh fish|' \
                '--names|words models agents tiers stances workflows providers hosts settings tools commands|Print these names instead, one a line' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
        case 'help'
            printf '%s\n' \
                '*|name commands|' \
                '--json|switch|Print JSON' \
                '--help|switch|Explain the command'
    end
end

# Prints the values of an item among the rows that follow it, or fails.
function __consult_find
    set -l item (string escape --style=regex -- $argv[1])
    string replace --regex --filter -- "^$item\|([^|]*)\|.*" '$1' $argv[2..-1]
end

# Prints the candidates for `typed`, each after `prefix`.
function __consult_values --argument-names values prefix typed
    set -l parts (string split ' ' -- $values)
    set -l candidates
    switch "$parts[1]"
        case files
            set candidates (__fish_complete_path "$typed")
        case folders
            set candidates (__fish_complete_directories "$typed")
        case words
            set candidates $parts[2..-1]
        case name names
            if test $parts[1] = names
                set prefix "$prefix"(string replace --regex -- '[^,]*$' '' "$typed")
            end
            set -l program (string replace --regex -- '^~' "$HOME" (commandline -opc)[1])
            command -q $program; and set candidates ($program completions --names $parts[2] 2>/dev/null)
    end
    string join \n -- "$prefix"$candidates
end

# Prints the items of the rows that match a pattern, with their help.
function __consult_items
    string match --regex --entire -- $argv | string replace --regex -- '\|[^|]*\|' \t
end

function __consult_complete
    set -l rows (__consult_rows '')
    set -l current (commandline -ct | string unescape)
    set -l place 1
    set -l name
    set -l awaited
    set -l ended
    for word in (commandline -opc)[2..-1]
        set -l values (__consult_find $word $rows)
        if test -n "$awaited"
            set awaited
        else if test "$word" = --
            set ended yes
        else if test -z "$ended"; and string match --quiet --regex -- '^-.' $word
            test "$values" = switch; or set awaited $values
        else if test -z "$ended"; and test $place = 1; and test "$values" = command
            set --append name $word
            set rows (__consult_rows "$name")
        else
            set place (math $place + 1)
        end
    end

    if test -n "$awaited"
        __consult_values $awaited '' "$current"
    else if test -z "$ended"; and string match --quiet -- '--*=*' "$current"
        set -l parts (string split --max 1 = -- $current)
        set -l values (__consult_find $parts[1] $rows)
        __consult_values "$values" "$parts[1]=" "$parts[2]"
    else if test -z "$ended"; and string match --quiet -- '-*' "$current"
        __consult_items '^-' $rows
    else
        test -z "$ended"; and test $place = 1; and __consult_items '\|command\|' $rows
        set -l values (__consult_find $place $rows; or __consult_find '*' $rows)
        __consult_values "$values" '' "$current"
    end
end

complete --command consult --no-files --arguments '(__consult_complete)'
