:- module(hunch_conflicts,
          [ log_example/3,              % +Log, +Goal, +Revise
            worst_examples/4            % +File, +Purpose, +Count, -Survey
          ]).

/** <module> The examples that a trained model finds least probable

Training writes its examples to a file as it meets them, so the goal that gives them runs only once and they take no
memory. They are read back and scored some hundreds at a time.
*/

:- use_module('../context', [pack/2, unpack/2]).
:- use_module('../core', [current_program/1, release/1]).
:- use_module('../neural', [examples_new/1, examples_scores/3]).
:- use_module('../question', [forget_questions/0]).
:- use_module('../train', [add_example/4]).
:- autoload(library(apply), [foldl/5]).
:- autoload(library(lists), [member/2]).
:- autoload(html, [first_few/4]).

%!  log_example(+Log:stream, +Goal, +Revise) is det.
%
%   Goal is `Module:Body`. Revise is the goal that completes it, or `true`.

log_example(Log, Goal, Revise) :-
    pack([Goal, Revise], Packed),
    fast_write(Log, Packed).

%!  worst_examples(+File, +Purpose, +Count:integer, -Survey) is det.
%
%   Survey is `survey(Examples, Doubtful, Rejected, Worst)`. Doubtful counts those less probable than 1/2, and Rejected
%   those for which Revise fails. Worst has `example(LogProbability, IsExact, Goal)` for Count distinct ones.

worst_examples(File, Purpose, Count, Survey) :-
    setup_call_cleanup(open(File, read, In, [type(binary)]),
                       survey(In, Purpose, Count, survey(0, 0, 0, []), Survey),
                       ( close(In), forget_questions )).

survey(In, Purpose, Count, Survey0, Survey) :-
    (   at_end_of_stream(In)
    ->  Survey = Survey0
    ;   findall(Next, once(survey_some(In, Purpose, Count, Survey0, Next)), [Survey1]),
        survey(In, Purpose, Count, Survey1, Survey)
    ).

survey_some(In, Purpose, Count, survey(All0, Doubtful0, Rejected0, Worst0), survey(All, Doubtful, Rejected, Worst)) :-
    read_examples(In, 512, Goals, Rejected0, Rejected),
    current_program(Program),
    setup_call_cleanup(examples_new(Set),
                       ( forall(member(Goal, Goals), add_example(Program, Purpose, Goal, Set)),
                         examples_scores(Program, Set, Scores)
                       ),
                       release(Set)),
    foldl(note_example, Goals, Scores, Doubtful0-Scored, Doubtful-Worst0),
    sort(Scored, Ranked),
    first_few(Count, Ranked, Worst, _),
    length(Goals, Some),
    All is All0 + Some + Rejected - Rejected0.

read_examples(In, Most, Goals, Rejected0, Rejected) :-
    (   ( Most =:= 0 ; at_end_of_stream(In) )
    ->  Goals-Rejected = []-Rejected0
    ;   fast_read(In, Packed),
        unpack(Packed, [Goal, Revise]),
        ( call(Revise) -> Goals-Rejected1 = [Goal|Rest]-Rejected0 ; Goals = Rest, Rejected1 is Rejected0 + 1 ),
        Left is Most - 1,
        read_examples(In, Left, Rest, Rejected1, Rejected)
    ).

note_example(Goal, Log-Exact, Doubtful0-[example(Log, Exact, Goal)|Rest], Doubtful-Rest) :-
    ( Log < log(0.5) -> Doubtful is Doubtful0 + 1 ; Doubtful = Doubtful0 ).
