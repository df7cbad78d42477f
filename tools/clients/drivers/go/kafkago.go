package main

import (
	"context"
	"log"
	"os"

	"github.com/segmentio/kafka-go"
)

func kafkaGoProduce(j job) {
	writer := &kafka.Writer{
		Addr:        kafka.TCP(j.brokers...),
		Topic:       j.options["topic"],
		Transport:   &kafka.Transport{ClientID: j.options["name"]},
		ErrorLogger: log.New(os.Stderr, "", 0),
		Async:       true,
		Completion: func(messages []kafka.Message, err error) {
			for _, message := range messages {
				sayFate(message.Value, err)
			}
		},
	}
	defer writer.Close()
	if j.options["acks"] != "" {
		writer.RequiredAcks = kafka.RequiredAcks(j.number("acks"))
	}
	for value := range j.values() {
		if err := writer.WriteMessages(context.Background(), kafka.Message{Value: value}); err != nil {
			sayFate(value, err)
		}
	}
}

func kafkaGoConsume(j job) {
	dialer := *kafka.DefaultDialer
	dialer.ClientID = j.options["name"]
	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers:     j.brokers,
		Topic:       j.options["topic"],
		GroupID:     j.options["group"],
		Dialer:      &dialer,
		ErrorLogger: log.New(os.Stderr, "", 0),
	})
	defer reader.Close()
	for j.running.Err() == nil {
		if message, err := reader.ReadMessage(j.running); err != nil {
			j.sayError(err)
		} else {
			sayRead(message.Value, int32(message.Partition), message.Offset)
		}
	}
}
