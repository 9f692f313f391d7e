package provider

import (
	"context"
	"net/http"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

type anthropicAPI struct{ client anthropic.Client }

func newAnthropic(e Endpoint, sender *http.Client) api {
	options := []option.RequestOption{
		option.WithoutEnvironmentDefaults(), option.WithoutOpenTelemetry(),
		option.WithBaseURL(e.URL()), option.WithHTTPClient(sender), option.WithMaxRetries(0),
	}
	if e.Key != "" {
		options = append(options, option.WithAPIKey(e.Key))
	}
	return &anthropicAPI{anthropic.NewClient(options...)}
}

func (a *anthropicAPI) complete(ctx context.Context, prompt Prompt) (text string, err error) {
	message, err := a.client.Messages.New(ctx, anthropic.MessageNewParams{
		Model:        prompt.Model,
		MaxTokens:    maxTokens,
		System:       []anthropic.TextBlockParam{{Text: prompt.System}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt.User))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: prompt.Schema}},
	})
	switch {
	case err != nil:
		return "", err
	case message == nil:
		return "", unfinished("")
	case message.StopReason == anthropic.StopReasonRefusal:
		return "", refused()
	case message.StopReason != anthropic.StopReasonEndTurn:
		return "", unfinished(string(message.StopReason))
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			text += block.Text
		}
	}
	return text, nil
}

func (a *anthropicAPI) models(ctx context.Context) (names []string, err error) {
	pages := a.client.Models.ListAutoPaging(ctx, anthropic.ModelListParams{Limit: anthropic.Int(1000)})
	for pages.Next() {
		names = append(names, pages.Current().ID)
	}
	return names, pages.Err()
}
