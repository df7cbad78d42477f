package main

import (
	"log"
	"os"
	"sync"
	"time"

	"github.com/IBM/sarama"
)

func saramaConfig(j job) *sarama.Config {
	sarama.Logger = log.New(os.Stderr, "", 0)
	config := sarama.NewConfig()
	config.ClientID = j.options["name"]
	return config
}

func saramaProduce(j job) {
	config := saramaConfig(j)
	config.Producer.Return.Successes = true
	if j.options["acks"] != "" {
		config.Producer.RequiredAcks = sarama.RequiredAcks(j.number("acks"))
	}
	producer := must(sarama.NewAsyncProducer(j.brokers, config))
	var reports sync.WaitGroup
	reports.Go(func() {
		for message := range producer.Successes() {
			sayFate(must(message.Value.Encode()), nil)
		}
	})
	reports.Go(func() {
		for failure := range producer.Errors() {
			sayFate(must(failure.Msg.Value.Encode()), failure.Err)
		}
	})
	for value := range j.values() {
		producer.Input() <- &sarama.ProducerMessage{Topic: j.options["topic"], Value: sarama.ByteEncoder(value)}
	}
	producer.AsyncClose()
	reports.Wait()
}

type saramaHandler struct{}

func (saramaHandler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (saramaHandler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (saramaHandler) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		sayRead(message.Value, message.Partition, message.Offset)
		session.MarkMessage(message, "")
	}
	return nil
}

func saramaConsume(j job) {
	config := saramaConfig(j)
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	group := must(sarama.NewConsumerGroup(j.brokers, j.options["group"], config))
	defer group.Close()
	for j.running.Err() == nil {
		if err := group.Consume(j.running, []string{j.options["topic"]}, saramaHandler{}); err != nil {
			j.sayError(err)
			time.Sleep(time.Second)
		}
	}
}
