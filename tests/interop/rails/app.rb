# A Rails app in one file. Action Mailbox ingests each webhook, and /read shows what reached the mailbox.
require "logger"
require "action_mailbox/engine"
require "rack/handler/webrick"

ENV["DATABASE_URL"] = "sqlite3:#{Dir.pwd}/app.sqlite3"
READ = []

class App < Rails::Application
  config.load_defaults 6.1
  config.root = Dir.pwd
  config.eager_load = false
  config.cache_classes = true
  config.secret_key_base = "unused"
  config.logger = Logger.new($stderr, level: :error)
  config.log_level = :error
  config.active_job.queue_adapter = :inline
  config.active_storage.service_configurations = { local: { service: "Disk", root: "#{Dir.pwd}/storage" } }
  config.active_storage.service = :local
  config.action_mailbox.incinerate = false

  routes.append do
    get "/read", to: ->(_) { [200, { "Content-Type" => "application/json" }, [READ.to_json]] }
    # An app has one ingress. Switching it spares starting Rails once for each.
    put "/ingress/:name", to: lambda { |env|
      ActionMailbox.ingress = env["action_dispatch.request.path_parameters"][:name].to_sym
      [204, {}, []]
    }
  end
end
App.initialize!

ActiveRecord::Migration.verbose = false
migrations = [ActiveStorage::Engine, ActionMailbox::Engine].map { |engine| engine.root.join("db/migrate").to_s }
ActiveRecord::MigrationContext.new(migrations, ActiveRecord::SchemaMigration).migrate

class ApplicationMailbox < ActionMailbox::Base
  routing all: :tickets
end

class TicketsMailbox < ApplicationMailbox
  def process
    READ << {
      recipients: mail.recipients,
      subject: mail.subject.dup.force_encoding("UTF-8").scrub,
      text: (mail.text_part || mail).decoded,
      attachments: mail.attachments.map { |file| { name: file.filename, base64: [file.body.decoded].pack("m0") } },
      source: [inbound_email.source].pack("m0")
    }
  end
end

Rack::Handler::WEBrick.run App, Host: "127.0.0.1", Port: ENV.fetch("PORT"), AccessLog: []
