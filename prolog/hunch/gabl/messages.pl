:- module(hunch_gabl_messages,
          [ word_text/2                 % +Word, -Text
          ]).

/** <module> The words for errors and warnings about ground knowledge bases
*/

:- autoload(library(apply), [maplist/2]).

:- multifile prolog:error_message//1, prolog:message//1.

%!  word_text(+Word:list, -Text) is det.
%
%   Text is a string if Word is a list of characters, and otherwise Word.

word_text(Word, Text) :-
    (   maplist(is_character, Word)
    ->  string_chars(Text, Word)
    ;   Text = Word
    ).

is_character(Symbol) :-
    atom(Symbol),
    atom_length(Symbol, 1).

prolog:error_message(empty_kb(Indicator, Source)) -->
    [ 'The ground knowledge base ~q is empty'-[Indicator] ],
    ( { Source = lines(Path) } -> [ ': ~w has no entries'-[Path] ] ; [] ).
prolog:error_message(misfit(Owner, Word, Problem)) -->
    { word_text(Word, Text) },
    owner(Owner, Text),
    problem(Problem).
prolog:error_message(unbound_reading(Head)) -->
    [ '~p has too many readings to list. Bind the word first, or follow the call with a ground knowledge base.'-[Head],
      nl, 'To train through a clause that revises the plain reading, give it to train/3 as revise(Goal).'
    ].
prolog:error_message(untrainable_reading(Goal)) -->
    [ 'A CTC network learns from a goal that reads one given word, or one entry of a ground knowledge base, and does',
      nl, 'nothing else that is uncertain. This is no such goal: ~p'-[Goal]
    ].
prolog:error_message(nothing_to_revise(Goal)) -->
    [ 'With revise/1, the goal must read one word that it leaves unbound, and this does not: ~p'-[Goal] ].
prolog:error_message(bad_revision(Goal)) -->
    [ 'The revising goal must bind the whole word, and it ended as: ~p'-[Goal] ].

prolog:message(hunch_validation(kept(0, Best, Last))) -->
    !,
    [ 'Training made the model worse on the validation data (~4f against ~4f), so it is left as it was.'-[Last, Best] ].
prolog:message(hunch_validation(kept(Epoch, Best, _))) -->
    [ 'Kept the model of epoch ~D, which was best on the validation data (~4f).'-[Epoch, Best] ].

owner(entry(Name), Text) --> [ 'The entry ~q of ~q '-[Text, Name/1] ].
owner(label(Inputs), Text) --> [ 'The word ~q for ~q '-[Text, Inputs] ].

problem(symbol(Symbol, Networks)) -->
    { atomic_list_concat(Networks, ', ', Names) },
    [ 'has the symbol ~q, which is not in the alphabet of ~w'-[Symbol, Names] ].
problem(frames(Needed, Frames, Network)) -->
    [ 'is too long: it needs ~D CTC frames, and ~w gives ~D'-[Needed, Network, Frames] ].
