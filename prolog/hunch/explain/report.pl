:- module(hunch_report,
          [ train_reporting/4           % :Goal, :Examples, :Options, :Trained
          ]).

/** <module> The report of a training

It watches train/3 from outside, through a monitor and through the goals that give the examples.
*/

:- use_module(library(http/html_write)).
:- use_module('../inference', [assignment/3]).
:- use_module('../loading', [error_text/2]).
:- use_module('../train', [train/3]).
:- use_module(chart).
:- use_module(conflicts).
:- use_module(curves).
:- use_module(html).
:- use_module(labels).
:- use_module(text).
:- use_module(view, [term_row/2]).
:- autoload(library(aggregate), [aggregate_all/3]).
:- autoload(library(apply), [include/3, maplist/3, partition/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/3, list_to_set/2, member/2]).
:- autoload(library(option), [option/2, option/3]).

:- meta_predicate train_reporting(0, 0, :, 0).

%!  train_reporting(:Goal, :Examples, :Options:list, :Trained) is det.
%
%   As train/3 with the option report(File). Trained is called before any time goes into the report. What goes wrong
%   after that is only a warning, so that it can't cost the model.

train_reporting(Goal, Examples, Module:Options0, Trained) :-
    must_be(list(nonvar), Options0),
    partition(subsumes_term(report(_)), Options0, [report(File)|_], Options),
    page_path(File, Path),
    new_curves(Curves),
    setup_call_cleanup(tmp_file_stream(binary, LogFile, Log),
                       ( get_time(Start),
                         watched_training(Goal, Examples, Module:Options, Log, Curves),
                         get_time(End),
                         once(Trained),
                         Seconds is End - Start,
                         catch(( flush_output(Log), report(Goal, Options, LogFile, Curves, Seconds, Path) ),
                               error(Formal, Context),
                               print_message(warning, hunch_report(unwritten(File, error(Formal, Context)))))
                       ),
                       ( close(Log, [force(true)]), delete_file(LogFile) )).

watched_training(Goal, Examples, Module:Options, Log, Curves) :-
    option(revise(Revise), Options, true),
    option(monitor(Monitor), Options, hunch_report:go_on),
    must_be(callable, Monitor),
    ( option(every(_), Options) -> Due = always ; Due = after_epochs ),
    maplist(logging(Module, Log), Options, Logging),
    append([monitor(hunch_report:watch(Curves, Due, Module:Monitor))|Logging], [every(128)], Watching),
    catch(train(Goal, logged(Examples, Log, Goal, Module:Revise), Module:Watching),
          error(no_examples(Empty), Context),
          (   ( strip_module(Empty, _, logged(Own, _, _, _)) -> true ; Own = Empty ),
              throw(error(no_examples(Own), Context))
          )).

logging(Module, Log, Option, Logging) :-
    (   Option = labelled(Goal, Examples)
    ->  Logging = labelled(Goal, hunch_report:logged(Module:Examples, Log, Module:Goal, true))
    ;   Logging = Option
    ).

:- public go_on/1, logged/4, watch/4.
:- meta_predicate logged(0, +, +, +), watch(+, +, 1, +).

go_on(_).

logged(Examples, Log, Goal, Revise) :-
    call(Examples),
    log_example(Log, Goal, Revise).

watch(Curves, Due, Monitor, Progress) :-
    note_progress(Curves, Progress),
    (   ( Due == always ; _{done: All, examples: All} :< Progress )
    ->  call(Monitor, Progress)
    ;   true
    ).

% Nothing was watched if the checkpoint had finished, or in an MPI rank other than the first.
report(_, _, _, Curves, _, _) :-
    \+ last_progress(Curves, _),
    !.
report(_:Goal, Options, LogFile, Curves, Seconds, Path) :-
    ( option(method(best(_)), Options) -> Purpose = sketch ; Purpose = train ),
    catch(worst_examples(LogFile, Purpose, 12, Survey), error(Formal, Context), Survey = error(Formal, Context)),
    epoch_ends(Curves, Ends),
    findall(Name-Text, figure(Curves, Ends, Seconds, Name, Text), Figures),
    copy_term_nat(Goal, Named),
    numbervars(Named, 0, _),
    title_text(Named, Title),
    page_text(Title,
              [ header([p(class(kicker), "hunch training report"), h1(code(Title)), \figures(Figures)]),
                \curves(Curves, Ends),
                \section(conflicts, "Examples that conflict most with the knowledge base", \conflicts(Purpose, Survey))
              ],
              Page),
    save_page(Path, Page).

figure(Curves, _, _, Name, Text) :-
    last_progress(Curves, Last),
    _{epoch: Epoch, epochs: Epochs, done: Done, examples: Examples, loss: Loss} :< Last,
    ( Epoch-Done == Epochs-Examples -> Course = '~D'-[Epoch] ; Course = 'stopped in ~D of ~D'-[Epoch, Epochs] ),
    member(Name-(Format-Arguments), ["Examples an epoch"-('~D'-[Examples]), "Epochs"-Course, "Last loss"-('~4g'-[Loss])]),
    format(string(Text), Format, Arguments).
figure(_, Ends, _, "Last validation", Text) :-
    aggregate_all(max(Epoch, Share), share(Ends, validation, Epoch-Share), max(_, Last)),
    percent_text(Last, Text).
figure(_, _, Seconds, "Time", Text) :-
    format(string(Text), '~1f s', [Seconds]).

share(Ends, Key, Epoch-Share) :-
    member(Progress, Ends),
    get_dict(Key, Progress, Share),
    get_dict(epoch, Progress, Epoch).

percent_text(Share, Text) :-
    format(string(Text), '~1f%', [100 * Share]).

curves(Curves, Ends) -->
    { loss_points(Curves, Losses),
      findall(Key-Points,
              ( member(Key, [validation, accepted, revised, rejected]), findall(Point, share(Ends, Key, Point), Points) ),
              [Validation|Verdicts]),
      findall(Key, member(Key-[_|_], [Validation|Verdicts]), Keys)
    },
    section(curves, "Curves",
            [ div(class(charts),
                  [ \chart("Loss", plain, [loss-Losses]),
                    \chart("Validation accuracy", percent, [Validation]),
                    \chart("What abduction made of the readings", percent, Verdicts)
                  ]),
              details(class([panel, table]),
                      [ summary("The numbers at the end of an epoch"),
                        table(class(epochs),
                              [thead(tr(\each(heading, [epoch, loss|Keys]))), tbody(\each(epoch_row(Keys), Ends))])
                      ])
            ]).

heading(Key) --> html(th(scope(col), Key)).

epoch_row(Keys, Progress) -->
    { _{epoch: Epoch, loss: Loss} :< Progress, format(string(Text), '~4g', [Loss]) },
    html(tr([td(Epoch), td(Text), \each(share_cell(Progress), Keys)])).

share_cell(Progress, Key) -->
    { get_dict(Key, Progress, Share) -> percent_text(Share, Text) ; Text = "" },
    html(td(Text)).

conflicts(_, error(Formal, Context)) -->
    { error_text(error(Formal, Context), Message), visible_text(Message, Text) },
    html(p(class(panel), ["The examples could not be scored: ", Text])).
conflicts(Purpose, survey(All, Doubtful, Rejected, Worst)) -->
    { counted(All, example, Total),
      format(string(Summary), 'Of ~s, the trained model gives ~D a probability below 0.5.', [Total, Doubtful]),
      ( Rejected > 0 -> format(string(More), ' The revising goal rejects ~D more.', [Rejected]) ; More = "" )
    },
    html([ p(class(remark), [Summary, More, " The least probable have a wrong label, break a rule, or are hard to read."]),
           div(class(conflicts), \each(conflict(Purpose), Worst))
         ]).

conflict(Purpose, example(Log, Exact, Goal)) -->
    { log_text(Log, Probability),
      ( Exact == true -> Bound = "Probability " ; Bound = "Probability at least " ),
      (   Purpose == train,
          findall(Assignment, once(assignment(Goal, Assignment, _)), [Best])
      ->  maplist(outcome_label, Best, Labels)
      ;   Labels = none
      ),
      strip_module(Goal, _, Shown),
      title_text(Shown, Title)
    },
    html(article(class([panel, conflict]),
                 [h3(code(Title)), p(class(remark), [Bound, Probability, \revising(Labels)]), \tiles(Labels, Shown)])).

% A long example may be less probable than a float can say.
log_text(Log, Text) :-
    (   Log < -1.0e300
    ->  Text = "0"
    ;   Log < -700
    ->  format(string(Text), '1e~0f', [floor(Log / log(10))])
    ;   format(string(Text), '~3g', [exp(Log)])
    ).

revising(none) --> !.
revising(Labels) -->
    { include(is_revised, Labels, Revised), length(Revised, Count), length(Labels, All), counted(All, label, Total) },
    html([". Logic would revise ", Count, " of ", Total, "."]).

% Without a circuit there is no likeliest assignment, and the pictures stand alone.
tiles(none, Goal) --> !,
    { findall(Row, term_row(Goal, Row), Mentioned), list_to_set(Mentioned, Rows), first_few(32, Rows, Few, Others) },
    html([div(class([tiles, pictures]), \each(picture, Few)), \left_out(Others, input)]).
tiles(Labels, _) -->
    { some_labels(32, Labels, Few, Others) },
    html([div(class(tiles), \each(label_tile, Few)), \left_out(Others, label)]).

:- multifile prolog:message//1.

prolog:message(hunch_report(unwritten(File, Error))) -->
    { error_text(Error, Text) },
    [ 'Training is done, but its report ~w was not written: ~s'-[File, Text] ].
