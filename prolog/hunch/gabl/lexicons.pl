:- module(hunch_lexicons,
          [ words_new/1, words_add/2, words_read/2, word_line/3, word_edits/3, word_frames/2,
            lexicon_new/2, lexicon_size/4, lexicon_alphabet/2, lexicon_entry/3, lexicon_number/3, lexicon_neighbours/6,
            lexicon_ranked/6, lexicon_threshold/3, lexicon_abduced_accuracy/4, lexicon_misfit/4,
            reading_plain/3, reading_word/4, reading_entries/4, reading_total/3, reading_frames/3
          ]).

/** <module> The predicates of lexicons.cpp

A lexicon is the index of a ground knowledge base. Its entries are numbered from 0.
*/

:- use_module('../core', []).
