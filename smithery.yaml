# How Smithery starts the image that Dockerfile builds. Any one key is enough.
startCommand:
  type: stdio
  configSchema:
    type: object
    properties:
      openrouterApiKey:
        type: string
        description: A key for OpenRouter, which reaches most models
      anthropicApiKey:
        type: string
        description: A key for Anthropic
      openaiApiKey:
        type: string
        description: A key for OpenAI
      geminiApiKey:
        type: string
        description: A key for Gemini
      xaiApiKey:
        type: string
        description: A key for xAI
      deepseekApiKey:
        type: string
        description: A key for DeepSeek
      maxRunUsd:
        type: number
        minimum: 0
        description: The most that one run may cost, in dollars
  commandFunction: |-
    (config) => {
      const settings = {
        OPENROUTER_API_KEY: config.openrouterApiKey,
        ANTHROPIC_API_KEY: config.anthropicApiKey,
        OPENAI_API_KEY: config.openaiApiKey,
        GEMINI_API_KEY: config.geminiApiKey,
        XAI_API_KEY: config.xaiApiKey,
        DEEPSEEK_API_KEY: config.deepseekApiKey,
        CONSULT_MAX_RUN_USD: config.maxRunUsd,
      };
      const env = {};
      for (const [name, value] of Object.entries(settings)) {
        if ((value ?? '') !== '') env[name] = String(value);
      }
      return { command: 'consult', args: ['serve'], env };
    }
  exampleConfig:
    maxRunUsd: 1
