:- module(hunch_labels,
          [ outcome_label/2,            % +Outcome, -Label
            is_revised/1,               % +Label
            label_rows/2,               % +Label, -Rows
            some_labels/4,              % +Count, +Labels, -Few, -Others
            label_card//1,              % +Label
            label_tile//1,              % +Label
            change//1                   % +Change
          ]).

/** <module> A choice on a page: its inputs, its distribution, and what logic made of it

A label is `label(Subject, Rows, Predicted, Chosen, Options)`. Each option is `option(Probability, Index, Name)`,
likeliest first, and Predicted and Chosen are indices.
*/

:- use_module(library(http/html_write)).
:- use_module(html).
:- use_module(outcomes).
:- use_module(text).
:- use_module(view, [term_row/2]).
:- autoload('../gabl/messages', [word_text/2]).
:- autoload(library(apply), [foldl/4, partition/4]).
:- autoload(library(lists), [append/3, list_to_set/2, member/2, nth1/3]).
:- autoload(library(pairs), [pairs_values/2]).
:- autoload(library(prolog_code), [semicolon_list/2]).

%!  outcome_label(+Outcome, -Label) is det.

outcome_label(outcome(among(Id, Words), Inputs, Index), Label) :-
    !,
    (   nth1(Index, Words, Word)
    ->  outcome_label(outcome(Id, Inputs, Word), Label)
    ;   predicted_index(Id, Inputs, Seen),
        outcome_label(outcome(Id, Inputs, Seen), label(Subject, Rows, _, _, Options)),
        (   memberchk(Seen, Words)
        ->  shown_probability(among(Id, Words), Inputs, Index, P),
            Label = label(Subject, Rows, Seen, other, [option(P, other, "another word")|Options])
        ;   Label = label(Subject, Rows, Seen, Seen, Options)
        )
    ).
outcome_label(outcome(Id, Variables0, Chosen), label(Subject, Rows, Predicted, Chosen, Options)) :-
    copy_term(Variables0, Variables),
    once(hunch_choice:declared(Id, Variables, Spec, _)),
    spec_subject(Spec, Open),
    named_variables(Open, Subject),
    findall(Row, term_row(Variables, Row), Mentioned),
    list_to_set(Mentioned, Rows),
    predicted_index(Id, Variables, Predicted),
    (   is_list(Chosen)
    ->  findall(option(P, Word, Name),
                ( member(Word, [Predicted, Chosen]), shown_probability(Id, Variables, Word, P), word_name(Word, Name) ),
                Found)
    ;   shown_probabilities(Id, Variables, Probabilities),
        findall(option(P, Index, Name), ( nth1(Index, Probabilities, P), option_name(Spec, Index, Name) ), Found)
    ),
    list_to_set(Found, Distinct),
    sort(1, @>=, Distinct, Options).

spec_subject(labels(_, _, _, Head), Head).
spec_subject(neural_fact(_, Head), Head).
spec_subject(alternatives(_, Alternatives, Body), Subject) :-
    pairs_values(Alternatives, Each),
    semicolon_list(Heads, Each),
    ( Body == true -> Subject = Heads ; Subject = (Heads :- Body) ).

word_name(Word, Name) :-
    word_text(Word, Text),
    term_text(Text, Name).

option_name(labels(_, Labels, _, _), Index, Name) :-
    !,
    arg(Index, Labels, Label),
    term_text(Label, Name).
option_name(alternatives(_, Alternatives, _), Index, Name) :-
    Alternatives = [_, _|_],
    !,
    ( nth1(Index, Alternatives, _-Head) -> term_text(Head, Name) ; Name = "none" ).
option_name(_, Index, Name) :-
    nth1(Index, ["true", "false"], Name).

%!  is_revised(+Label) is semidet.
%!  label_rows(+Label, -Rows:list) is det.
%
%   An outcome that ties with the prediction is no revision.

is_revised(label(_, _, Predicted, Chosen, Options)) :-
    memberchk(option(Highest, Predicted, _), Options),
    memberchk(option(Probability, Chosen, _), Options),
    Probability =\= Highest.

label_rows(label(_, Rows, _, _, _), Rows).

%!  some_labels(+Count:integer, +Labels:list, -Few:list, -Others:integer) is det.
%
%   Labels keep their order, unless there are more than Count. Then the revised ones come first.

some_labels(Count, Labels, Few, Others) :-
    (   first_few(Count, Labels, Few, 0)
    ->  Others = 0
    ;   partition(is_revised, Labels, Revised, Kept),
        append(Revised, Kept, Ordered),
        first_few(Count, Ordered, Few, Others)
    ).

%!  label_card(+Label)// is det.
%
%   The likeliest few options and the chosen one show at once, and more on request.

label_card(Label) -->
    { Label = label(Subject, Rows, _, Chosen, Options),
      first_few(4, Options, Likeliest, _),
      append(Likeliest, Unlikely, Options),
      partition(has_index(Chosen), Unlikely, Own, Others),
      append(Likeliest, Own, Shown),
      label_class(Label, Class)
    },
    html(article(class([card, Class]),
                 [ div(class(pictures), \each(picture, Rows)),
                   h3(\term(Subject)),
                   \options(Label, Shown),
                   \more_options(Label, Others)
                 ])).

has_index(Index, option(_, Index, _)).

label_class(Label, Class) :-
    ( is_revised(Label) -> Class = revised ; Class = predicted ).

more_options(_, []) --> !.
more_options(Label, Options) -->
    { length(Options, Count),
      foldl(add_probability, Options, 0.0, Rest),
      format(string(Summary), '~D more, together ~3g', [Count, Rest]),
      first_few(36, Options, Few, Others)
    },
    html(details([summary(Summary), \options(Label, Few), \left_out(Others, label)])).

add_probability(option(Probability, _, _), Sum0, Sum) :-
    Sum is Sum0 + Probability.

options(Label, Options) -->
    html(table(class(options), tbody(\each(option_row(Label), Options)))).

option_row(Label, option(Probability, Index, Name)) -->
    { Label = label(_, _, Predicted, Chosen, _),
      (   Index == Chosen
      ->  Class = chosen
      ;   Index == Predicted
      ->  Class = overruled
      ;   Class = other
      )
    },
    html(tr(class(Class), [th(scope(row), Name), td(\bar(Probability)), td(\probability(Probability))])).

%!  label_tile(+Label)// is det.
%
%   A small form of the card, with the prediction and its revision alone.

label_tile(Label) -->
    { Label = label(Subject, Rows, Predicted, Chosen, Options), label_class(Label, Class) },
    html(figure(class([tile, Class]),
                [ div(class(pictures), \each(picture, Rows)),
                  figcaption([div(class(remark), \term(Subject)), \tile_options(Class, Predicted, Chosen, Options)])
                ])).

tile_options(predicted, _, Chosen, Options) -->
    tile_option(b, "", Chosen, Options).
tile_options(revised, Predicted, Chosen, Options) -->
    tile_option(span, "", Predicted, Options),
    tile_option(b, "\u2192 ", Chosen, Options).

tile_option(Tag, Mark, Index, Options) -->
    { memberchk(option(Probability, Index, Name), Options), Element =.. [Tag, [Mark, Name]] },
    html(div([Element, " ", \probability(Probability)])).

%!  change(+Change)// is det.

change(change(Prediction, Confidence, Outcome, Probability)) -->
    html(li(class(change),
            [ span(class(from), [\term(Prediction), " ", \probability(Confidence)]),
              " ",
              span(class(to), [span(class(arrow), "\u2192 "), \term(Outcome), " ", \probability(Probability)])
            ])).
