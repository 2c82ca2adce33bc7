package model

// Default gives the hosted model that `remit init` and the demo start with. A
// test holds the configs in deploy/ and in the docs to it.
func Default() Config {
	return Config{
		BaseURL:         "https://api.openai.com/v1",
		Name:            "gpt-6-luna",
		ReasoningEffort: noReasoning,
		ContextTokens:   128000,
		APIKeyEnv:       "OPENAI_API_KEY",
	}
}
