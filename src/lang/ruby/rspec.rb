# frozen_string_literal: true

# A run within another has this file required twice, perhaps from two places.
return if defined?(AutospecRSpec)

# Writes down what RSpec tells its reporter. It is no formatter, since adding one would replace the user's.
module AutospecRSpec
  MAX_MESSAGE = 2000
  ASSERTIONS = %w[
    RSpec::Expectations::ExpectationNotMetError
    RSpec::Mocks::MockExpectationError
    RSpec::Core::MultipleExceptionError
    RSpec::Core::Pending::PendingExampleFixedError
    Minitest::Assertion
  ].freeze

  # Loading the `json` gem would choose its version for the project, and give every object a `to_json`.
  def self.json(value)
    case value
    when Hash then "{#{value.map { |key, inner| "#{json(key.to_s)}:#{json(inner)}" }.join(',')}}"
    when String
      text = value.encode('UTF-8', invalid: :replace, undef: :replace).scrub
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\\u%04x', character.ord) }}\""
    when nil then 'null'
    else value.to_s
    end
  end

  # Where and how a test or a file failed.
  class Failure
    def initialize(error, test_file)
      @error = error
      @test_file = test_file
      @places = (error.backtrace || []).map { |frame| frame.match(/\A(.+?):(\d+)/) }.compact
    end

    def in_test(test_line)
      place = @places.find { |it| own?(it) }
      { kind: kind, file: @test_file, line: place ? place[2].to_i : test_line, message: message }
    end

    def outside_tests
      in_message = @error.is_a?(SyntaxError) && @error.message.match(/\A(.+?):(\d+)/)
      place = in_message || @places.find { |it| it[1].start_with?(Dir.pwd) && !it[1].include?('/gems/') }
      { kind: 'not_loaded', file: place && place[1], line: place && place[2].to_i, message: message }
    end

    private

    def own?(place)
      !place.nil? && File.expand_path(place[1]) == @test_file
    end

    def assertion?
      @error.class.ancestors.any? { |ancestor| ASSERTIONS.include?(ancestor.name) }
    end

    def kind
      return 'assertion' if assertion?
      return 'not_loaded' if @error.is_a?(LoadError) || lacks_name? || mismatches_signature?

      'crash'
    end

    # A call on nil tells of a wrong value, and not of a name that is missing.
    def lacks_name?
      @error.is_a?(NameError) && own?(@places[0]) && !@error.message.include?(' for nil')
    end

    def mismatches_signature?
      @error.is_a?(ArgumentError) && own?(@places[1]) && @error.message.match?(/number of arguments|keyword/)
    end

    def message
      text = @error.message.to_s.scrub.strip
      (assertion? ? text : "#{@error.class}: #{text.split("\n\n").first}")[0, MAX_MESSAGE]
    end
  end

  # The events of one run of RSpec.
  class Log
    def initialize(folder)
      @process = Process.pid
      @file = File.open(File.join(folder, "#{@process}-#{Time.now.to_f}.events"), 'ab')
      @file.sync = true
      @left = 0
      write(event: 'start', runner: 'rspec')
    end

    def take(event, notification)
      case event
      when :start then @left = notification.count
      when :example_passed then test(notification.example, RSpec.configuration.dry_run? ? 'skipped' : 'passed')
      when :example_pending then test(notification.example, 'skipped')
      when :example_failed then test(notification.example, 'failed')
      end
    end

    def load_error(error)
      @has_load_error = true
      write(event: 'load_error', **Failure.new(error, nil).outside_tests)
    end

    # RSpec also closes its report when an example calls `exit`, so only the count tells that all have run.
    def close(is_told_to_stop)
      # The user's own helpers are required before this file is.
      if RSpec.world.non_example_failure && !@has_load_error
        write(event: 'load_error', kind: 'not_loaded', message: 'RSpec met an error outside its examples')
      end
      write(event: 'end', stopped_early: @left.positive?) if @left <= 0 || is_told_to_stop
    end

    def unmeasured(error)
      write(event: 'unmeasured', reason: "RSpec's results could not be read: #{error.message}")
    rescue SystemCallError, IOError
      # With a full disk, the run reads as cut short.
    end

    private

    def test(example, outcome)
      @left -= 1
      file = example.metadata[:absolute_file_path]
      line = example.metadata[:line_number]
      failure = outcome == 'failed' ? Failure.new(example.exception, file).in_test(line) : nil
      duration = ((example.execution_result.run_time || 0) * 1000).round
      write(event: 'test', file: file, name: example.full_description.strip, line: line, outcome: outcome,
            failure: failure, duration_ms: duration)
    end

    # A child that an example forked must not report too.
    def write(event)
      @file.write("#{AutospecRSpec.json(event)}\n") if Process.pid == @process
    end
  end

  # Stands before the methods of RSpec's reporter.
  module Reporter
    def notify(event, notification)
      AutospecRSpec.with_log do |log|
        event == :close ? log.close(fail_fast_limit_met?) : log.take(event, notification)
      end
      super
    end

    def notify_non_example_exception(error, *)
      AutospecRSpec.with_log { |log| log.load_error(error) }
      super
    end
  end

  # A fault of ours must not fail the user's tests. The run then reads as not measured.
  def self.with_log
    yield @log ||= Log.new(@folder)
  rescue StandardError => e
    @log&.unmeasured(e)
  end

  def self.attach
    @folder = ENV.fetch('AUTOSPEC_RSPEC_LAUNCH', '')
    return unless File.directory?(@folder) && ENV.fetch('AUTOSPEC_INSIDE_TEST', '').empty?

    ENV['AUTOSPEC_INSIDE_TEST'] = '1'
    RSpec::Core::Reporter.prepend(Reporter)
  end
end

AutospecRSpec.attach
